#include "badline/fit.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "fit/distance.hpp"
#include "fit/figures.hpp"
#include "fit/harvest.hpp"
#include "fit/kinds.hpp"
#include "fit/search.hpp"
#include "fit/survey.hpp"

namespace badline {
namespace detail::matching {
namespace {

using Kinds = std::vector<std::vector<MarkedStretch>>;

void check_fit_options(const FitOptions& options) {
  if (options.sample_rate < 8000 || options.sample_rate > 192000) {
    fail("{} is {}, and must be from 8000 to 192000", option("sample_rate"), options.sample_rate);
  }
  if (options.draws < 4 || options.draws > 1000) {
    fail("{} is {}, and must be from 4 to 1000", option("draws"), options.draws);
  }
  std::error_code absent;
  const std::filesystem::path& folder = options.harvest_noise;
  if (exists(folder, absent) && !(is_directory(folder, absent) && is_empty(folder, absent))) {
    fail("{} is {}, and must be a new or empty folder", option("harvest_noise"), folder.string());
  }
  if (options.output.empty()) return;
  if (const std::string end = ascii_lower(options.output.extension().string());
      end != ".yaml" && end != ".yml") {
    fail("{} is '{}', and must end in .yaml", option("output"), options.output.string());
  }
  if (!options.overwrite && exists(options.output, absent)) {
    fail("{} is there already, and may hold your edits; give another name, or pass {}",
         options.output.string(), option("overwrite=True", "--overwrite"));
  }
  make_folder(options.output.parent_path());
}

[[noreturn]] void fail_for_no_speech(std::string_view where,
                                     std::span<const ClipFailure> failures) {
  fail<AudioError>("no speech was found in {}{}", where,
                   failures.empty() ? ""
                                    : fmt::format(", and {} could not be read. The first: {}",
                                                  failures.size(), failures[0].cause));
}

/// Each kind gets draws by its share, so that four take little longer than one.
std::string recipe_for(const Kinds& kinds, Studio& studio, int draws) {
  double total = 0;
  for (const auto& kind : kinds) total += static_cast<double>(kind.size());
  std::vector<CallLine> lines;
  for (const auto& kind : kinds) {
    const double share = static_cast<double>(kind.size()) / total;
    lines.push_back(search_line(kind, studio, std::lround(draws * std::max(share, 0.5))));
    lines.back().share = share;
  }
  return recipe_of(lines, studio.sample_rate(), studio.has_noise());
}

FitCheck check_on(const Halves& halves, const Yardstick& yardstick, const Kinds& kinds,
                  Studio& studio, int draws) {
  const std::size_t count = std::size_t{5} * draws;
  // Far from the numbers of the draws that the search saw.
  const std::size_t first = 100 * count;
  const auto from_held_out = [&](const std::string& yaml) {
    return yardstick(halves[1], studio.take(yaml, first, count));
  };
  ProfileDistance after = from_held_out(recipe_for(kinds, studio, draws));
  return {from_held_out(no_steps(studio.sample_rate())).total, after.total,
          yardstick(halves[1], halves[0]).total, std::move(after.parts)};
}

std::string heading_of(const Fit& fit, bool has_bank) {
  std::string text = fmt::format(
      "# Recipe: fitted to {:.1f} minutes of talk, in {} side{} of calls.\n"
      "# It holds what one corpus of clean speech lacks, so fit again for another.\n",
      fit.talk_s / 60, fit.sides, fit.sides == 1 ? "" : "s");
  text += fit.check ? fmt::format(
                          "# Distance from calls held out of a second fit: {:.2f} before, "
                          "{:.2f} after, and {:.2f} for other calls.\n",
                          fit.check->before, fit.check->after, fit.check->between_halves)
                    : "# Not checked: it takes four calls to hold some out.\n";
  if (fit.check && !fit.check->helps()) {
    text += "# That is no nearer, so do not rely on this recipe: fit again to more calls.\n";
  }
  if (has_bank) text += "# It needs the noise bank that it was fitted with.\n";
  return text +
         "# Assumed: no room, no concealed loss, and no mobile or VoIP codec, since these leave "
         "no\n"
         "# mark that is measured. If you know of one, add it: {type: amr_nb, p: 0.5} after the "
         "level.\n"
         "# Values with the same letter under `together` rise and fall together, as in the "
         "calls.\n";
}

}  // namespace
}  // namespace detail::matching

Value Fit::to_value() const {
  using namespace detail::matching;
  Value distances;
  if (check) {
    distances = Value::Map{{"before", json_figure(check->before)},
                           {"after", json_figure(check->after)},
                           {"between_halves", json_figure(check->between_halves)},
                           {"parts", json_parts(check->parts)}};
  }
  return Value::Map{
      {"sides", sides},         {"talk_s", json_figure(talk_s)},   {"kinds", kinds},
      {"harvested", harvested}, {"failed_clips", failures.size()}, {"check", std::move(distances)}};
}

Fit fit(std::span<const Clip> calls, std::span<const Clip> speech, const FitOptions& options) {
  using namespace detail::matching;
  check_fit_options(options);
  // Reading is the first fifth of a hundred parts, and the takes are the rest.
  const auto report = [&](std::size_t percent) {
    return !options.progress || options.progress(percent, 100);
  };
  NoiseHarvest harvest;
  SurveyOptions reading{
      .sampled = true,
      .threads = options.threads,
      .progress = [&](std::size_t done, std::size_t total) { return report(20 * done / total); }};
  if (!options.harvest_noise.empty()) {
    reading.listen = [&](const Audio& audio, std::size_t group, std::uint64_t place) {
      harvest.listen(audio, group, place);
    };
  }
  Profile real = survey(calls, reading);
  if (real.stretches.empty()) fail_for_no_speech("the calls", real.failures);
  std::erase_if(real.stretches,
                [](const MarkedStretch& each) { return std::isnan(each.marks[mark::snr_db]); });
  if (real.stretches.empty()) {
    detail::fail<AudioError>(
        "the noise of the calls cannot be measured, since over a third hold no pause; give whole "
        "recordings, or a manifest of segments in them");
  }
  Fit result{.sides = real.sides - real.sides_without_speech, .talk_s = real.talk_s};
  auto clean = sample_speech(speech, std::size_t{5} * options.draws, options.sample_rate,
                             options.threads, result.failures);
  if (clean.empty()) fail_for_no_speech("the clean clips", result.failures);
  result.failures.insert(result.failures.begin(), real.failures.begin(), real.failures.end());

  const Halves halves = halves_of(real.stretches, 0);
  const Kinds kinds = kinds_of(real.stretches);
  const Kinds kinds_in_half = halves[0].empty() ? Kinds() : kinds_of(halves[0]);
  const std::size_t takes = takes_per_search * (kinds.size() + kinds_in_half.size());
  std::size_t taken = 0;
  Studio studio(std::move(clean), options.sample_rate, options.threads, [&] {
    if (!report(std::min<std::size_t>(20 + 80 * ++taken / takes, 99))) throw Cancelled();
  });
  if (!kinds_in_half.empty()) {
    std::set<std::size_t> held_out;
    for (const MarkedStretch& stretch : halves[1]) held_out.insert(stretch.group);
    studio.set_noise(options.noise.empty() ? harvest.bank(held_out) : options.noise);
    result.check =
        check_on(halves, Yardstick(real.stretches), kinds_in_half, studio, options.draws);
  }
  studio.set_noise(options.noise.empty() ? harvest.bank() : options.noise);
  result.kinds = kinds.size();
  result.yaml = heading_of(result, studio.has_noise()) + recipe_for(kinds, studio, options.draws);
  result.harvested = harvest.save_to(options.harvest_noise);
  if (!options.output.empty()) detail::write_file(options.output, result.yaml);
  report(100);
  return result;
}

}  // namespace badline
