#include "fit/line.hpp"

#include <algorithm>

#include "fit/figures.hpp"

namespace badline::detail::matching {
namespace {

constexpr double least_sd_db = 1;

/// `least_sd` is the smallest spread that is worth writing.
std::string yaml_of(const Bell& bell, int decimals = 1, double least_sd = least_sd_db) {
  const auto number = [&](double value) { return fmt::format("{:g}", rounded(value, decimals)); };
  if (bell.sd < least_sd) return number(bell.mean);
  std::string text = fmt::format("{{mean: {}, sd: {}", number(bell.mean), number(bell.sd));
  if (bell.min) text += ", min: " + number(std::min(*bell.min, bell.mean - least_sd));
  if (bell.max) text += ", max: " + number(std::max(*bell.max, bell.mean + least_sd));
  std::vector<std::string> links;
  for (std::size_t i = 0; i < bell.together.size(); ++i) {
    if (bell.together[i] == 0) continue;
    links.push_back(fmt::format("{:c}: {:g}", static_cast<char>('a' + i), bell.together[i]));
  }
  return text + (links.empty() ? "}" : ", together: {" + join(links) + "}}");
}

std::string chance_of(double p) {
  return p >= 0.995 ? "" : fmt::format("p: {:g}, ", std::max(rounded(p, 2), 0.01));
}

std::string either(std::string_view first, std::string_view second, double share_of_second) {
  const long percent = std::lround(100 * share_of_second);
  if (percent == 0 || percent == 100) return std::string(percent == 0 ? first : second);
  return fmt::format("{{choice: [{}, {}], weights: [{}, {}]}}", first, second, 100 - percent,
                     percent);
}

/// Keeps the correlations that matter, and that join two draws at least.
CallLine with_plain_links(CallLine line) {
  std::vector<Bell*> bells = {&line.level_dbov};
  if (line.noise) bells.push_back(&line.noise->snr_db);
  for (Bell& point : line.curve) bells.push_back(&point);
  for (std::size_t factor = 0; factor < line.level_dbov.together.size(); ++factor) {
    std::vector<double*> links;
    for (Bell* bell : bells) {
      if (factor >= bell->together.size()) continue;
      double& link = bell->together[factor];
      link = bell->sd < least_sd_db || std::abs(link) < 0.3 ? 0 : std::trunc(10 * link) / 10;
      if (link != 0) links.push_back(&link);
    }
    if (links.size() == 1) *links[0] = 0;
  }
  return line;
}

class LineWriter {
 public:
  LineWriter(const CallLine& line, bool has_bank, std::size_t indent)
      : line_(with_plain_links(line)), has_bank_(has_bank), indent_(indent, ' ') {}

  std::string steps() && {
    processing();
    const bool is_filtered = line_.noise && line_.noise->is_filtered;
    if (is_filtered) sounds();
    filters();
    if (!is_filtered) sounds();
    level();
    network();
    return std::move(text_);
  }

 private:
  template <class... Args>
  void write(fmt::format_string<Args...> format, Args&&... args) {
    text_ += indent_ + fmt::format(format, std::forward<Args>(args)...) + '\n';
  }

  void add_noise(double p, const Bell& snr_db, const std::vector<std::string>& colours) {
    const std::string colour =
        colours.size() == 1 ? colours[0] : "{choice: [" + join(colours) + "]}";
    write("- {{type: {}, {}snr_reference: active,",
          has_bank_ ? "noise" : "colored_noise, color: " + colour, chance_of(p));
    write("   snr_db: {}}}", yaml_of(snr_db));
  }

  void processing() {
    if (line_.denoise) {
      write("# Assumed: a noise suppressor, since it brings the pauses nearer to the calls'.");
      write("- {}", denoise_step_yaml);
    }
    if (line_.background) {
      write("# Measured: noise under the speech, which is gone in the pauses.");
      add_noise(line_.background->p, line_.background->amount, {"pink"});
    }
    if (line_.gate) {
      write("# Measured: the sound falls away after words. That a gate does it is assumed.");
      write("- {{type: gate, threshold_db: {}, hold_ms: {}}}", line_.gate->threshold_db,
            line_.gate->hold_ms);
    }
  }

  void sounds() {
    if (line_.noise) {
      write("# Measured: the depth of the pauses{}.",
            has_bank_ ? ". What they hold comes from the noise bank" : ", and their colour");
      add_noise(1, line_.noise->snr_db, line_.noise->colours);
    }
    if (line_.hum) {
      write("# Measured: mains hum. The strength of its harmonics is assumed.");
      write("- {{type: hum, {}frequency_hz: {}, snr_reference: active,", chance_of(line_.hum->p),
            either("50", "60", line_.share_at_60_hz));
      write("   snr_db: {}}}", yaml_of(line_.hum->amount));
    }
  }

  void filters() {
    write("# Measured: the calls' spectrum, less the clean speech's. Hz: dB.");
    write("- type: equalizer");
    write("  curve:");
    for (std::size_t i = 0; i < line_.curve.size(); ++i) {
      write("    {}: {}", band_hz[i], yaml_of(line_.curve[i]));
    }
    // What the line will drop must not count towards the level.
    if (line_.g711 && !line_.high_hz) write("    {}: -60", band_hz[narrow_bands]);
    if (line_.high_hz) {
      write("# Measured: the band's upper edge.");
      write("- {{type: band_pass, high_hz: {}}}", yaml_of(*line_.high_hz, -1, 30));
    }
  }

  void level() {
    if (line_.overload) {
      constexpr int usual_dbov = -26;
      Bell threshold = line_.overload->amount;
      threshold.mean += usual_dbov;
      write("# Measured: peaks that were cut off below full scale.");
      write("- {{type: chain, {}steps: [{{type: level, level_dbov: {}}},",
            chance_of(line_.overload->p), usual_dbov);
      write("   {{type: clip, threshold_db: {}}}]}}", yaml_of(threshold));
    }
    write("# Measured: the speech level. Peaks beyond full scale are cut off.");
    write("- {{type: level, level_dbov: {}}}", yaml_of(line_.level_dbov));
    write("- {{type: clip, threshold_db: 0}}");
  }

  void network() {
    if (line_.g711) {
      write("# {}", line_.share_of_a_law
                        ? "Measured: the samples lie on the levels of G.711."
                        : "Assumed: G.711. The calls end at 4 kHz, and their samples show no law.");
      write("- {{type: g711, law: {}, filter: false}}",
            either("mu", "a", line_.share_of_a_law.value_or(0)));
    }
    if (!line_.loss) return;
    const int frame_ms = line_.burst_ms < 16 ? 10 : 20;
    const double burst = rounded(line_.burst_ms / frame_ms, 1);
    const Bell& percent = line_.loss->amount;
    const Bell rate{percent.mean / 100, percent.sd / 100, 0, std::min(percent.mean / 50, 0.5)};
    write("# Measured: dropouts, and how long they last. The length of a packet is assumed.");
    write("- {{type: packet_loss, {}frame_ms: {}, {}rate: {}}}", chance_of(line_.loss->p), frame_ms,
          burst > 1.1 ? fmt::format("burst: {:g}, ", burst) : "", yaml_of(rate, 4, 0.0005));
  }

  CallLine line_;
  bool has_bank_;
  std::string indent_;
  std::string text_;
};

}  // namespace

std::string recipe_of(std::span<const CallLine> lines, int sample_rate, bool has_bank) {
  std::string yaml = fmt::format("sample_rate: {}\nsteps:\n", sample_rate);
  if (lines.size() == 1) return yaml + LineWriter(lines[0], has_bank, 2).steps();
  yaml += "  # Measured: distinct kinds of call. A weight is a kind's percentage of the talk.\n";
  yaml += "  - type: one_of\n    steps:\n";
  for (const CallLine& line : lines) {
    yaml += fmt::format("      - type: chain\n        weight: {:.0f}\n        steps:\n",
                        100 * line.share);
    yaml += LineWriter(line, has_bank, 10).steps();
  }
  return yaml;
}

}  // namespace badline::detail::matching
