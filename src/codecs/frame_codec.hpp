#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "badline/value.hpp"

namespace badline::detail {

using Packet = std::span<const std::uint8_t>;

/// An encoder and its decoder, made afresh for each clip. `transmit` does the rest.
class FrameCodec {
 public:
  struct Format {
    int sample_rate;
    std::size_t frame_samples;  ///< In one packet.
    std::size_t delay_samples;  ///< From the encoder's input to the decoder's output.
    std::size_t max_packet_bytes;
  };

  FrameCodec() = default;
  FrameCodec(const FrameCodec&) = delete;
  FrameCodec& operator=(const FrameCodec&) = delete;
  virtual ~FrameCodec() = default;

  virtual Format format() const = 0;

  /// Returns the packet's size.
  virtual std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) = 0;
  virtual void decode(Packet packet, std::span<float> frame) = 0;
  /// Fills in for a lost packet. `next` is the one after it, or empty if that is lost too.
  virtual void conceal(Packet next, std::span<float> frame) = 0;

  /// False for a packet that a sender would hold back in a pause, and so cannot be lost.
  virtual bool is_sent(Packet) const { return true; }
  /// What the codec has to add to the trace, once the clip is through.
  virtual Value::Map measurements() const { return {}; }
};

}  // namespace badline::detail
