#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>

#include "badline/value.hpp"

namespace badline::detail {

using Packet = std::span<const std::uint8_t>;

/// Owns the state that a C library made, and that `release` frees.
template <class State, auto release>
class CodecState {
 public:
  explicit CodecState(State* state) : state_(state) {
    if (!state) throw std::bad_alloc();
  }
  State* get() const { return state_.get(); }

 private:
  struct Release {
    void operator()(State* state) const { release(state); }
  };
  std::unique_ptr<State, Release> state_;
};

/// An encoder and its decoder, made afresh for each clip or stream. `transmit` does the rest. Once
/// it is made, it allocates nothing of its own.
class FrameCodec {
 public:
  struct Format {
    int sample_rate;
    std::size_t frame_samples;  ///< What the encoder takes at a time.
    std::size_t delay_samples;  ///< From the encoder's input to the decoder's output.
    std::size_t max_packet_bytes;
    /// A louder clip is turned down to this for the encoder, and up again. A stream is limited.
    float max_peak = 1;
    /// The most input that the encoder keeps, beyond a frame, before its packet is ready.
    std::size_t held_samples = 0;
    /// Whether `conceal` uses the next packet, which a stream must then wait for.
    bool looks_ahead = false;
  };

  FrameCodec() = default;
  FrameCodec(const FrameCodec&) = delete;
  FrameCodec& operator=(const FrameCodec&) = delete;
  virtual ~FrameCodec() = default;

  virtual Format format() const = 0;

  /// Returns the packet's size, or 0 if the encoder has none ready.
  virtual std::size_t encode(std::span<const std::int16_t> frame, std::uint8_t* packet) = 0;
  /// After the last frame, gives the packets that the encoder still holds, one a call, and then 0.
  virtual std::size_t drain(std::uint8_t*) { return 0; }

  /// How many samples a packet decodes to. It is asked once of each, in their order.
  virtual std::size_t samples_in(Packet) { return format().frame_samples; }
  virtual void decode(Packet packet, std::span<float> frame) = 0;
  /// Fills in for a lost packet. `next` is the one after it, or empty if that is lost too.
  virtual void conceal(Packet /*next*/, std::span<float> frame) { std::ranges::fill(frame, 0.0F); }
  /// For a format that cannot conceal: a packet with the lost one's timing and no sound, which is
  /// decoded in its place. It lasts until the next call.
  virtual Packet muted(Packet /*lost*/) { return {}; }

  /// False for a packet that a sender would hold back in a pause, and so cannot be lost.
  virtual bool is_sent(Packet) const { return true; }
  /// What the codec has to add to the trace, for the audio so far.
  virtual Value::Map measurements() const { return {}; }
};

}  // namespace badline::detail
