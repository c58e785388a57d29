#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "badline/graph.hpp"
#include "badline/report.hpp"
#include "badline/score.hpp"
#include "report/text_table.hpp"

namespace badline::detail {

/// A clip under the condition that cost it most.
struct WorstClip {
  std::string id;
  std::string condition;
  std::vector<AlignedPair> alignment;
  std::optional<std::vector<AlignedPair>> clean_alignment;
  std::vector<float> clean_audio;  ///< At the degraded audio's rate.
  Output degraded;
};

/// report.html, which may be forwarded.
std::string report_page(const Report& report, bool has_clips_page);
/// Tables of a comparison, and its curves.
std::string comparison_page(const Comparison& comparison, std::span<const TextTable> tables);
/// clips.html, which holds the user's audio and transcripts.
std::string clips_page(const Report& report, std::span<const WorstClip> worst);

}  // namespace badline::detail
