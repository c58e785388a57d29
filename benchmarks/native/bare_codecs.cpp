#include "bare_codecs.hpp"
#include "codecs/codecs.hpp"

#include <benchmark/benchmark.h>
#include <lame/lame.h>
#include <lc3.h>
#include <mpg123.h>
#include <opencore-amrnb/interf_dec.h>
#include <opencore-amrnb/interf_enc.h>
#include <opencore-amrwb/dec_if.h>
#include <opus.h>
#include <sbc/sbc.h>
#include <vo-amrwbenc/enc_if.h>
#include <vorbis/vorbisenc.h>
#include <webrtc/modules/audio_processing/include/audio_processing.h>

extern "C" {
#include <bcg729/decoder.h>
#include <bcg729/encoder.h>
}

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "codecs/spandsp.hpp"
#include "dsp/vector_math.hpp"

namespace badline::benchmarks {
namespace {

void bare_opus(const Value& step, std::span<const std::int16_t> samples) {
  constexpr int rate = 16000;
  OpusEncoder* encoder = opus_encoder_create(rate, 1, OPUS_APPLICATION_VOIP, nullptr);
  OpusDecoder* decoder = opus_decoder_create(rate, 1, nullptr);
  opus_encoder_ctl(encoder, OPUS_SET_SIGNAL(OPUS_SIGNAL_VOICE));
  opus_encoder_ctl(encoder, OPUS_SET_BITRATE(std::lround(step.at("bitrate_kbps").number() * 1000)));
  opus_encoder_ctl(encoder, OPUS_SET_COMPLEXITY(step.at("complexity").integer()));
  if (step.find("bandwidth_complexity")) {
    const bool narrow = step.at("coded_bandwidth") == "narrow";
    const int bandwidth = narrow ? OPUS_BANDWIDTH_NARROWBAND : OPUS_BANDWIDTH_WIDEBAND;
    opus_encoder_ctl(encoder, OPUS_SET_BANDWIDTH(bandwidth));
  }
  const int frame = static_cast<int>(step.at("frame_ms").number() * rate / 1000);
  std::vector<std::int16_t> decoded(samples.size());
  unsigned char packet[4000];
  for (std::size_t start = 0; start + frame <= samples.size(); start += frame) {
    const int size = opus_encode(encoder, &samples[start], frame, packet, sizeof packet);
    benchmark::DoNotOptimize(opus_decode(decoder, packet, size, &decoded[start], frame, 0));
  }
  opus_encoder_destroy(encoder);
  opus_decoder_destroy(decoder);
}

using Pcm = std::span<const std::int16_t>;

/// Calls `code(frame, packet, decoded)` on each whole frame.
template <class Code>
void for_each_frame(Pcm samples, std::size_t frame, const Code& code) {
  std::vector<std::int16_t> decoded(samples.size());
  std::uint8_t packet[320] = {};
  for (std::size_t start = 0; start + frame <= samples.size(); start += frame) {
    code(&samples[start], packet, &decoded[start]);
  }
  benchmark::DoNotOptimize(decoded.data());
}

int amr_mode(std::span<const double> rates_kbps, const Value& step) {
  return std::ranges::find(rates_kbps, step.at("bitrate_kbps").number()) - rates_kbps.begin();
}

int bits_per_second(const Value& step) { return step.at("bitrate_kbps").integer() * 1000; }

void bare_amr_nb(const Value& step, Pcm samples) {
  void* encoder = Encoder_Interface_init(step.at("dtx").flag());
  void* decoder = Decoder_Interface_init();
  const auto mode = static_cast<Mode>(amr_mode(detail::amr_nb_kbps, step));
  for_each_frame(samples, 160, [&](auto* frame, auto* packet, auto* decoded) {
    std::copy_n(frame, 160, decoded);  // The encoder writes to its input.
    Encoder_Interface_Encode(encoder, mode, decoded, packet, 0);
    Decoder_Interface_Decode(decoder, packet, decoded, 0);
  });
  Encoder_Interface_exit(encoder);
  Decoder_Interface_exit(decoder);
}

void bare_amr_wb(const Value& step, Pcm samples) {
  void* encoder = E_IF_init();
  void* decoder = D_IF_init();
  const int mode = amr_mode(detail::amr_wb_kbps, step);
  const bool dtx = step.at("dtx").flag();
  for_each_frame(samples, 320, [&](auto* frame, auto* packet, auto* decoded) {
    E_IF_encode(encoder, mode, frame, packet, dtx);
    D_IF_decode(decoder, packet, decoded, 0);
  });
  E_IF_exit(encoder);
  D_IF_exit(decoder);
}

void bare_g722(const Value& step, Pcm samples) {
  auto* encoder = g722_encode_init(nullptr, bits_per_second(step), 0);
  auto* decoder = g722_decode_init(nullptr, bits_per_second(step), 0);
  for_each_frame(samples, 320, [&](auto* frame, auto* packet, auto* decoded) {
    g722_decode(decoder, decoded, packet, g722_encode(encoder, packet, frame, 320));
  });
  g722_encode_free(encoder);
  g722_decode_free(decoder);
}

/// On mu-law codes, as the step runs it.
void bare_g726(const Value& step, Pcm samples) {
  auto* encoder = g726_init(nullptr, bits_per_second(step), G726_ENCODING_ULAW, G726_PACKING_NONE);
  auto* decoder = g726_init(nullptr, bits_per_second(step), G726_ENCODING_ULAW, G726_PACKING_NONE);
  std::int16_t words[80];
  auto* const codes = reinterpret_cast<std::uint8_t*>(words);
  for_each_frame(samples, 160, [&](auto* frame, auto* packet, auto* decoded) {
    std::transform(frame, frame + 160, codes, linear_to_ulaw);
    g726_decode(decoder, words, packet, g726_encode(encoder, packet, words, 160));
    std::transform(codes, codes + 160, decoded, ulaw_to_linear);
  });
  g726_free(encoder);
  g726_free(decoder);
}

void bare_g729(const Value&, Pcm samples) {
  auto* encoder = initBcg729EncoderChannel(0);
  auto* decoder = initBcg729DecoderChannel();
  for_each_frame(samples, 80, [&](auto* frame, auto* packet, auto* decoded) {
    std::uint8_t size = 0;
    bcg729Encoder(encoder, frame, packet, &size);
    bcg729Decoder(decoder, packet, size, 0, 0, 0, decoded);
  });
  closeBcg729EncoderChannel(encoder);
  closeBcg729DecoderChannel(decoder);
}

void bare_gsm(const Value&, Pcm samples) {
  auto* encoder = gsm0610_init(nullptr, GSM0610_PACKING_VOIP);
  auto* decoder = gsm0610_init(nullptr, GSM0610_PACKING_VOIP);
  for_each_frame(samples, 160, [&](auto* frame, auto* packet, auto* decoded) {
    gsm0610_decode(decoder, decoded, packet, gsm0610_encode(encoder, packet, frame, 160));
  });
  gsm0610_free(encoder);
  gsm0610_free(decoder);
}

void bare_lc3(const Value& step, Pcm samples) {
  const int frame_us = static_cast<int>(1000 * step.at("frame_ms").number());
  const int bytes = lc3_frame_bytes(frame_us, bits_per_second(step));
  lc3_encoder_mem_16k_t encoder_memory;
  lc3_decoder_mem_16k_t decoder_memory;
  auto* encoder = lc3_setup_encoder(frame_us, 16000, 0, &encoder_memory);
  auto* decoder = lc3_setup_decoder(frame_us, 16000, 0, &decoder_memory);
  for_each_frame(samples, lc3_frame_samples(frame_us, 16000),
                 [&](auto* frame, auto* packet, auto* decoded) {
                   lc3_encode(encoder, LC3_PCM_FORMAT_S16, frame, 1, bytes, packet);
                   lc3_decode(decoder, packet, bytes, LC3_PCM_FORMAT_S16, decoded, 1);
                 });
}

void bare_msbc(const Value&, Pcm samples) {
  sbc_t encoder;
  sbc_t decoder;
  sbc_init_msbc(&encoder, 0);
  sbc_init_msbc(&decoder, 0);
  for_each_frame(samples, 120, [&](auto* frame, auto* packet, auto* decoded) {
    ssize_t coded = 0;
    std::size_t written = 0;
    sbc_encode(&encoder, frame, 240, packet, 57, &coded);
    sbc_decode(&decoder, packet, coded, decoded, 240, &written);
  });
  sbc_finish(&encoder);
  sbc_finish(&decoder);
}

void bare_denoise(const Value& step, Pcm samples) {
  using Suppression = webrtc::NoiseSuppression;
  static const std::map<std::string, Suppression::Level> levels = {
      {"low", Suppression::kLow},
      {"moderate", Suppression::kModerate},
      {"high", Suppression::kHigh},
      {"very_high", Suppression::kVeryHigh}};
  const std::unique_ptr<webrtc::AudioProcessing> processor(webrtc::AudioProcessing::Create());
  processor->noise_suppression()->set_level(levels.at(step.at("strength").string()));
  processor->noise_suppression()->Enable(true);
  const webrtc::StreamConfig format(16000, 1);
  float block[160];
  float* const channel = block;
  const auto process = [&](auto* frame, auto*, auto*) {
    detail::from_int16({frame, 160}, block);
    processor->ProcessStream(&channel, format, format, &channel);
  };
  // The two seconds in which it learns the noise, which the step plays it too.
  for_each_frame(samples.first(std::min<std::size_t>(samples.size(), 32000)), 160, process);
  for_each_frame(samples, 160, process);
}

void bare_mp3(const Value& step, Pcm samples) {
  lame_global_flags* encoder = lame_init();
  lame_set_num_channels(encoder, 1);
  lame_set_in_samplerate(encoder, 16000);
  lame_set_out_samplerate(encoder, 16000);
  lame_set_brate(encoder, bits_per_second(step) / 1000);
  lame_set_bWriteVbrTag(encoder, 0);
  lame_init_params(encoder);
  std::vector<std::uint8_t> bytes(2 * samples.size() + 16384);
  const int room = static_cast<int>(bytes.size());
  int size = lame_encode_buffer(encoder, samples.data(), nullptr, static_cast<int>(samples.size()),
                                bytes.data(), room);
  size += lame_encode_flush(encoder, &bytes[size], room - size);
  lame_close(encoder);

  mpg123_handle* decoder = mpg123_new(nullptr, nullptr);
  mpg123_open_feed(decoder);
  mpg123_feed(decoder, bytes.data(), size);
  std::vector<std::int16_t> decoded(samples.size() + 4096);
  std::size_t made = 0;
  while (mpg123_read(decoder, decoded.data(), 2 * decoded.size(), &made) == MPG123_NEW_FORMAT)
    continue;
  mpg123_delete(decoder);
}

void bare_vorbis(const Value& step, Pcm samples) {
  enum Side { out, in };
  vorbis_info info[2];
  vorbis_comment comment[2];
  vorbis_dsp_state state[2];
  vorbis_block block[2];
  for (const Side side : {out, in}) {
    vorbis_info_init(&info[side]);
    vorbis_comment_init(&comment[side]);
  }
  vorbis_encode_init_vbr(&info[out], 1, 16000,
                         static_cast<float>(step.at("quality").number() / 10));
  vorbis_analysis_init(&state[out], &info[out]);
  ogg_packet packets[3];
  vorbis_analysis_headerout(&state[out], &comment[out], &packets[0], &packets[1], &packets[2]);
  for (ogg_packet& header : packets) vorbis_synthesis_headerin(&info[in], &comment[in], &header);
  vorbis_synthesis_init(&state[in], &info[in]);
  for (const Side side : {out, in}) vorbis_block_init(&state[side], &block[side]);

  for (int size = 1; size > 0; samples = samples.subspan(size)) {
    size = static_cast<int>(std::min<std::size_t>(samples.size(), 1024));
    std::ranges::transform(samples.first(size), vorbis_analysis_buffer(&state[out], size)[0],
                           [](float sample) { return sample / 32768; });
    vorbis_analysis_wrote(&state[out], size);
    while (vorbis_analysis_blockout(&state[out], &block[out]) == 1) {
      vorbis_analysis(&block[out], &packets[0]);
      vorbis_synthesis(&block[in], &packets[0]);
      vorbis_synthesis_blockin(&state[in], &block[in]);
      vorbis_synthesis_read(&state[in], vorbis_synthesis_pcmout(&state[in], nullptr));
    }
  }
  for (const Side side : {out, in}) {
    vorbis_block_clear(&block[side]);
    vorbis_dsp_clear(&state[side]);
    vorbis_comment_clear(&comment[side]);
    vorbis_info_clear(&info[side]);
  }
}

}  // namespace

const std::map<std::string, BareCodec>& bare_codecs() {
  static const std::map<std::string, BareCodec> codecs = {
      {"amr_nb", {8000, bare_amr_nb}},  {"amr_wb", {16000, bare_amr_wb}},
      {"g722", {16000, bare_g722}},     {"g726", {8000, bare_g726}},
      {"g729", {8000, bare_g729}},      {"gsm", {8000, bare_gsm}},
      {"mp3", {16000, bare_mp3}},       {"opus", {16000, bare_opus}},
      {"vorbis", {16000, bare_vorbis}}, {"lc3", {16000, bare_lc3}},
      {"msbc", {16000, bare_msbc}},     {"denoise", {16000, bare_denoise}},
  };
  return codecs;
}

}  // namespace badline::benchmarks
