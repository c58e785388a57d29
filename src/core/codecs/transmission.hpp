#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "codecs/frame_codec.hpp"
#include "dsp/stage.hpp"

namespace badline::detail {

/// What becomes of each packet in turn. Either may be empty.
struct Network {
  std::function<bool()> is_lost;
  std::function<bool(std::size_t samples)> is_late;
};

/// Audio on its way through an encoder, a network and a decoder, keeping its length and timing.
class Transmission : public Stage {
 public:
  Transmission(std::unique_ptr<FrameCodec> codec, Network network);

  /// Takes a whole clip, in place, where a stream has `push` and `finish`.
  void carry(std::span<float> samples);

  Timing timing() const override;
  void reserve(std::size_t inputs, std::size_t outputs) override;
  std::span<float> push(std::span<float> input) override;
  void finish(std::span<float> rest) override;
  /// How many packets were sent, lost and late, and what the codec adds.
  Value::Map measurements() const override;

 private:
  struct Sent {
    std::size_t start;
    std::size_t bytes;
    std::size_t samples;
    bool lost;
  };

  /// Takes the input up to the end of a frame, and returns the rest.
  std::span<const float> send(std::span<const float> input);
  void encode_frame();
  bool cross_network(std::size_t bytes);
  /// Decodes the first `count` packets that wait. Returns the part of `output` that is left empty.
  std::span<float> play(std::size_t count, std::span<float> output);

  std::unique_ptr<FrameCodec> codec_;
  const FrameCodec::Format format_;
  Network network_;

  std::vector<std::int16_t> frame_;
  std::size_t filled_ = 0;
  std::size_t frames_ = 0;
  std::vector<std::uint8_t> packet_;
  std::vector<std::uint8_t> bytes_;
  std::vector<Sent> waiting_;

  std::optional<std::size_t> to_skip_;  ///< Of the delay, which the first packets may settle.
  std::vector<float> edge_;
  std::vector<float> output_;

  std::size_t sent_ = 0;
  std::size_t lost_ = 0;
  std::size_t only_late_ = 0;
};

}  // namespace badline::detail
