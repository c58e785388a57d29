#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "badline/stream.hpp"
#include "dsp/stage.hpp"

namespace badline::detail {

/// The stages of a stream. They give their output in bursts, which it holds back and lets out at
/// one pace, a fixed latency behind the input.
class Pipeline {
 public:
  Pipeline(std::string_view id, int input_rate, int graph_rate, float max_input_peak);

  /// Adds a stage, after a change of rate if it needs one. Its measurements go to that entry of the
  /// trace.
  void append(Link link, std::size_t entry);
  /// After the last step: settles the latency, and makes all the room that `process` needs.
  void start(Trace drawn, int output_rate, bool pad_start);

  std::size_t output_size(std::size_t input_size) const;
  std::span<float> process(std::span<const float> audio, std::span<float> buffer);
  std::vector<float> finish();

  std::size_t latency() const { return latency_; }
  int output_rate() const { return output_rate_; }
  Trace trace() const;

 private:
  static constexpr std::size_t no_entry = std::numeric_limits<std::size_t>::max();
  /// The input goes through in pieces of at most this, so that the stages' buffers have a bound.
  static constexpr std::size_t piece_samples = 1024;

  struct Part : Link {
    int output_rate = 0;
    std::size_t entry = no_entry;
    std::size_t given = 0;
  };

  void convert_to(int rate);
  void convert_whole(int from_rate, int to_rate);
  std::size_t worst_lag() const;
  /// The output that is due once this much input has come.
  std::size_t due(std::size_t taken) const;
  void check_open() const;

  const std::string id_;
  const int input_rate_;
  const int graph_rate_;
  const float max_input_peak_;
  int output_rate_ = 0;
  std::vector<Part> parts_;
  Trace drawn_;
  double time_scale_ = 1;
  std::size_t latency_ = 0;
  std::size_t held_back_ = 0;  ///< The latency, unless silence has gone out in its place.

  std::vector<float> ready_;
  std::size_t taken_ = 0;
  std::size_t given_ = 0;
  enum class State { open, finished, failed } state_ = State::open;
};

}  // namespace badline::detail
