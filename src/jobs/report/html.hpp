#pragma once

#include <span>
#include <string>
#include <string_view>

#include "badline/trace.hpp"
#include "report/text_table.hpp"

// Parts of a page that needs no other file, no network and no script. Arguments named `html` go in
// as they are; all other text is escaped.
namespace badline::detail {

std::string html_escaped(std::string_view text);

/// A whole page, with the styles that the parts below use. `section.card` frames a group of parts,
/// `div.columns` sets its children side by side, and `p.note` is small print.
std::string html_page(std::string_view title, std::string_view body_html,
                      std::string_view more_css = "");

std::string html_table(const TextTable& table);
std::string html_trace(const Trace& trace);

/// What a page with charts needs as `more_css`. A group of class `line0` to `line5` has a colour.
extern const std::string_view chart_css;
std::string svg_line(std::string_view kind, double x1, double y1, double x2, double y2);
std::string svg_text(double x, double y, std::string_view anchor, std::string_view text);
std::string svg_image(double width, double height, std::string_view label, std::string_view shapes);

/// A bar for each condition's WER, with its interval. The page's styles colour it.
std::string wer_bars(const Report& report);
/// The conditions that are points of sweeps, and the clean one.
std::vector<CurvePoint> curve_points(const Report& report, const std::string& series = "");
/// For each sweep, WER against its last parameter, with a line for each series and each setting of
/// the others.
std::string sweep_curves(std::span<const CurvePoint> points,
                         std::span<const BreakingPoint> breaks = {});

/// A `top_db` that suits these samples.
double spectrogram_top_db(std::span<const float> samples);

/// A caption, a spectrogram and a player, of the first 30 s at most. The image's 70 dB of colour
/// end at `top_db`, so that images with the same one can be compared.
std::string html_audio_figure(std::string_view caption, std::span<const float> samples,
                              int sample_rate, double top_db);

}  // namespace badline::detail
