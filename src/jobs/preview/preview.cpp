#include "badline/preview.hpp"

#include "base/fail.hpp"
#include "report/html.hpp"

namespace badline {

std::string preview(const Graph& graph, std::span<const float> audio, int sample_rate,
                    const ClipKey& key, int draws) {
  constexpr int max_draws = 50;
  if (draws < 1 || draws > max_draws) {
    detail::fail("draws is {}, and must be from 1 to {}", draws, max_draws);
  }
  if (audio.empty()) detail::fail<AudioError>("the clip '{}' holds no audio", key.id);
  // An empty trace gives the clip as the first step hears it.
  const Output original = graph.replay(audio, sample_rate, {});
  const double top_db = detail::spectrogram_top_db(original.audio);
  const auto card = [&](std::string_view caption, const Output& heard, std::string_view html) {
    return fmt::format("<section class=\"card\">{}{}</section>\n",
                       detail::html_audio_figure(caption, heard.audio, heard.sample_rate, top_db),
                       html);
  };

  std::string body = fmt::format(
      "<p class=\"note\">Seed {}. Each draw is what this clip gets in that epoch.</p>\n",
      graph.options().seed);
  body += card("original", original, "");
  for (int i = 0; i < draws; ++i) {
    ClipKey draw = key;
    draw.epoch += i;
    const Output output = graph(audio, sample_rate, draw);
    body += card(fmt::format("epoch {}", draw.epoch), output,
                 output.trace.steps.empty() ? "<p class=\"note\">No step ran.</p>"
                                            : detail::html_trace(output.trace));
  }
  body += "<h2>Recipe</h2>\n<pre class=\"trace\" style=\"overflow-x: auto\">" +
          detail::html_escaped(graph.recipe().to_yaml()) + "</pre>\n";
  return detail::html_page(fmt::format("Preview of {}", key.id), body);
}

}  // namespace badline
