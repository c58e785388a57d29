// What every codec beyond G.711 and Opus must do, and how each compares with other implementations.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "badline/manifest.hpp"
#include "codecs/codecs.hpp"
#include "dsp/vector_math.hpp"
#include "support/command.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

std::span<const float> two_seconds_of_speech() { return std::span(speech()).subspan(8000, 32000); }

/// Without the low frequencies, whose phase the high-pass filters of CELP codecs turn.
Samples sharpened(std::span<const float> samples) {
  return difference(samples.subspan(1), samples.first(samples.size() - 1));
}

class CallCodec : public testing::TestWithParam<std::string> {
 protected:
  static std::string step(const std::string& more = "") {
    return "{type: " + GetParam() + (more.empty() ? "" : ", " + more) + "}";
  }
};

INSTANTIATE_TEST_SUITE_P(Each, CallCodec,
                         testing::Values("amr_nb", "amr_wb", "g722", "g726", "g729", "gsm", "lc3",
                                         "mp3", "msbc", "vorbis"),
                         [](const auto& each) { return each.param; });

TEST_P(CallCodec, ChangesTheSoundButNotItsTimingOrLevel) {
  const auto clean = two_seconds_of_speech();
  const Samples coded = run_steps(step(), clean).audio;
  EXPECT_EQ(lag(sharpened(clean), sharpened(coded), 120), 0);
  EXPECT_NEAR(power_db(coded), power_db(clean), 2.5);
  EXPECT_LT(snr_db(clean, coded), 45);
}

TEST_P(CallCodec, KeepsAnyLengthAtAnyRate) {
  for (const int rate : {8000, 16000, 22050, 48000}) {
    for (const std::size_t size : {0, 1, 159, 320, 1153}) {
      EXPECT_EQ(run_steps(step("loss: {rate: 0.3}"), white_noise(size), rate).audio.size(), size);
    }
  }
}

TEST_P(CallCodec, KeepsTheClipsLastSound) {
  Samples clip(4000);
  std::ranges::copy(tone(700, 16000, 0.03), clip.end() - 480);
  const Samples coded = run_steps(step(), clip).audio;
  EXPECT_NEAR(power_db(std::span(coded).last(80)), power_db(std::span(clip).last(80)), 6);
}

TEST_P(CallCodec, LosesPacketsAtTheirOwnTimeAndRecovers) {
  const TempFolder folder;
  const std::size_t before = GetParam() == "msbc" ? 53 : 20;  // Its packets are short.
  const auto pattern =
      folder.write("p.txt", std::string(before, '0') + "111111" + std::string(999, '0'));
  const auto clean = two_seconds_of_speech();
  const Samples whole = run_steps(step(), clean).audio;
  const Output lossy =
      run_steps(step("loss: {pattern_start: 0, pattern: " + pattern.string() + "}"), clean);
  EXPECT_EQ(lossy.trace.steps[0].at("lost_packets"), 6);
  EXPECT_TRUE(std::equal(whole.begin(), whole.begin() + 3000, lossy.audio.begin()));
  EXPECT_LT(snr_db(whole, lossy.audio), 25);
  EXPECT_GT(snr_db(std::span(whole).last(8000), std::span(lossy.audio).last(8000)), 10);
}

TEST_P(CallCodec, IsNearlySilentWhenEveryPacketIsLost) {
  const auto clean = two_seconds_of_speech().first(8000);
  EXPECT_LT(power_db(run_steps(step("loss: {rate: 1}"), clean).audio), power_db(clean) - 30);
}

TEST_P(CallCodec, DoesNotWrapAtFullScale) {
  const Samples coded = run_steps(step(), tone(300, 16000, 0.5, 0.999)).audio;
  EXPECT_LT(fit_tone(coded, 300, 16000).rest_db, -8);
  const Samples steps = sharpened(middle(coded));
  EXPECT_LT(std::ranges::max(steps), 0.5);
}

TEST(Amr, WidebandTakesClippedSpeechAtFullScaleAsWellAsBelowIt) {
  const auto snr_at = [](float level) {
    Samples clipped = sharpened(two_seconds_of_speech());
    for (float& sample : clipped) sample = level * std::clamp(40 * sample, -1.0F, 1.0F);
    // The gain keeps overshoot from bringing the whole clip down at the graph's end.
    Samples heard = run_steps("{type: amr_wb}, {type: gain, gain_db: -20}", clipped).audio;
    for (float& sample : heard) sample *= 10;
    return snr_db(clipped, heard);
  };
  EXPECT_GT(snr_at(1), snr_at(0.25) - 1);
}

TEST_P(CallCodec, OwesNothingToOtherClipsOrThreadsAndReplays) {
  const Graph graph = graph_of(step("loss: {rate: 0.1, burst: 2}, jitter: {mean_ms: 20}"));
  const auto clip = two_seconds_of_speech().first(8000);
  const Output first = graph(clip, 16000, {"clip"});
  const Samples other = white_noise(5000, 2, 0.3);
  const std::vector<std::span<const float>> clips = {other, clip, other, clip, clip};
  const std::vector<std::string> ids = {"a", "clip", "b", "clip", "clip"};
  const std::vector<Output> outputs = graph.batch(clips, 16000, ids, {.threads = 3});
  for (const int i : {1, 3, 4}) EXPECT_EQ(outputs[i].audio, first.audio);
  EXPECT_EQ(graph.replay(clip, 16000, Trace::from_json(first.trace.to_json())).audio, first.audio);
}

TEST(Amr, EachModeHasItsBitRate) {
  const std::vector<std::int16_t> frame(320, 1000);
  std::uint8_t packet[64];
  // A byte of header, and 20 ms of bits.
  const auto bytes_at = [](double kbps) { return 1 + (std::lround(kbps * 20) + 7) / 8; };
  for (const double kbps : detail::amr_nb_kbps) {
    EXPECT_EQ(detail::make_amr_nb(kbps, false)->encode(std::span(frame).first(160), packet),
              bytes_at(kbps));
  }
  for (const double kbps : detail::amr_wb_kbps) {
    EXPECT_EQ(detail::make_amr_wb(kbps, false)->encode(frame, packet), bytes_at(kbps));
  }
  EXPECT_ERROR(graph_of("{type: amr_nb, bitrate_kbps: 8}"), "4.75, 5.15");
}

TEST(Amr, PausesThatAreNotSentCannotBeLost) {
  for (const std::string type : {"amr_nb", "amr_wb"}) {
    const Value entry =
        run_steps("{type: " + type + ", dtx: true, loss: {rate: 1}}", Samples(16000))
            .trace.steps[0];
    EXPECT_GT(entry.at("dtx_packets").integer(), 30);
    EXPECT_EQ(entry.at("packets").integer() + entry.at("dtx_packets").integer(), 51);
    EXPECT_EQ(entry.at("lost_packets"), entry.at("packets"));
  }
}

TEST(SpeechCodecs, ConcealALostPacketWithSound) {
  const TempFolder folder;
  const std::string loss =
      "loss: {pattern_start: 0, pattern: " + folder.write("p.txt", "0000000001").string() + "}";
  const auto every_tenth_packet = [](std::span<const float> samples) {
    Samples kept;
    for (std::size_t i = 2880; i < samples.size(); i += 3200)
      kept.insert(kept.end(), &samples[i], &samples[i + 200]);
    return kept;
  };
  const auto clean = two_seconds_of_speech();
  // Not amr_wb, whose library fades out at once: see docs/calls.md.
  for (const std::string type : {"amr_nb", "g722", "g726", "g729", "gsm"}) {
    const Samples heard = run_steps(fmt::format("{{type: {}, {}}}", type, loss), clean).audio;
    EXPECT_NEAR(power_db(every_tenth_packet(heard)), power_db(every_tenth_packet(clean)), 6)
        << type;
  }
}

TEST(Tandem, StaysAt8KilohertzBetweenNarrowbandSteps) {
  // A second pass through the same law changes no sample, unless they are resampled in between.
  const auto clean = two_seconds_of_speech();
  EXPECT_EQ(run_steps("{type: g726}, {type: g711, law: mu, filter: false}", clean).audio,
            run_steps("{type: g726}", clean).audio);
}

TEST(Mp3, RefusesABitRateThatTheSampleRateLacks) {
  EXPECT_ERROR(graph_of("{type: mp3, bitrate_kbps: {choice: [32, 320]}}"), "at 16000 Hz");
  EXPECT_ERROR(graph_of("{type: mp3, bitrate_kbps: 8}", {}, 44100), "one of 32, 40");
  EXPECT_ERROR(graph_of("{type: mp3, bitrate_kbps: 80}", {}, 8000), "56, 64, not 80");
}

TEST(WebCodecs, GetCleanerAsTheyGetMoreBits) {
  for (const int rate : {8000, 44100}) {
    const Samples clean = resample(two_seconds_of_speech().first(8000), 16000, rate);
    const auto snr = [&](const char* step) {
      return snr_db(clean, run_steps(step, clean, rate).audio);
    };
    EXPECT_GT(snr("{type: vorbis, quality: 10}"), snr("{type: vorbis, quality: -1}") + 6);
    EXPECT_GT(snr("{type: mp3, bitrate_kbps: 64}"), snr("{type: mp3, bitrate_kbps: 32}"));
  }
}

TEST(G722, DecodesTheItuVectorExactly) {
  SKIP_WITHOUT_DATA();
  const Samples ours =
      run_steps("{type: g722}", read_raw_vector(data_folder() / "itu/g722/inpsp.bin")).audio;
  const Samples theirs = read_raw_vector(data_folder() / "itu/g722/outsp1.bin");
  constexpr int delay = 22;
  EXPECT_TRUE(std::equal(theirs.begin() + delay, theirs.end(), ours.begin()));
}

struct FfmpegTrip {
  std::string name;
  std::string step;
  int rate;
  std::vector<std::string> encoder;
  std::string decoder;
  std::string extension;
  std::size_t delay;  ///< That ffmpeg leaves in.
  double agreement_db;
};

class BesideFfmpeg : public testing::TestWithParam<FfmpegTrip> {};

// ffmpeg's G.726 runs on linear samples, so its noise is another of the same strength.
INSTANTIATE_TEST_SUITE_P(
    Each, BesideFfmpeg,
    testing::Values(
        FfmpegTrip{"g722", "{type: g722}", 16000, {"g722"}, "g722", "wav", 22, 200},
        FfmpegTrip{"g726", "{type: g726}", 8000, {"g726", "-b:a", "32k"}, "g726", "wav", 0, 18},
        FfmpegTrip{"gsm", "{type: gsm}", 8000, {"libgsm"}, "libgsm", "gsm", 0, 200},
        FfmpegTrip{"amr_nb",
                   "{type: amr_nb, bitrate_kbps: 7.4}",
                   8000,
                   {"libopencore_amrnb", "-b:a", "7400"},
                   "libopencore_amrnb",
                   "amr",
                   40,
                   200},
        FfmpegTrip{"amr_wb",
                   "{type: amr_wb}",
                   16000,
                   {"libvo_amrwbenc", "-b:a", "12650"},
                   "libopencore_amrwb",
                   "amr",
                   95,
                   200},
        FfmpegTrip{
            "mp3", "{type: mp3}", 16000, {"libmp3lame", "-b:a", "32k"}, "mp3float", "mp3", 0, 60},
        FfmpegTrip{
            "vorbis", "{type: vorbis}", 16000, {"libvorbis", "-q:a", "3"}, "vorbis", "ogg", 0, 20}),
    [](const auto& each) { return each.param.name; });

TEST_P(BesideFfmpeg, GivesTheSameSound) {
  const FfmpegTrip& trip = GetParam();
  const TempFolder folder;
  const std::string clean_file = folder / "clean.wav";
  const std::string coded_file = folder / ("coded." + trip.extension);
  const std::string heard_file = folder / "heard.wav";
  save(clean_file, resample(two_seconds_of_speech(), 16000, trip.rate), trip.rate);
  std::vector<std::string> encode = {"ffmpeg", "-v", "error", "-i", clean_file, "-c:a"};
  encode.insert(encode.end(), trip.encoder.begin(), trip.encoder.end());
  encode.push_back(coded_file);
  for (const auto& arguments : {encode,
                                {"ffmpeg", "-v", "error", "-c:a", trip.decoder, "-i", coded_file,
                                 "-c:a", "pcm_f32le", heard_file}}) {
    const CommandResult result = Process(arguments).wait();
    ASSERT_EQ(result.status, 0) << result.err;
  }

  const Samples clean = load(clean_file).samples;
  const Samples ours = run_steps(trip.step, clean, trip.rate).audio;
  const Samples heard = load(heard_file).samples;
  const std::size_t size = clean.size() - 1000;
  const auto theirs = std::span(heard).subspan(trip.delay, size);
  EXPECT_GT(snr_db(theirs, std::span(ours).first(size)), trip.agreement_db);
  EXPECT_NEAR(snr_db(std::span(clean).first(size), std::span(ours).first(size)),
              snr_db(std::span(clean).first(size), theirs), 1);
}

TEST(Msbc, IsWhatFfmpegMakesOfTheClip) {
  const TempFolder folder;
  const auto clean = two_seconds_of_speech().first(24000);
  save(folder / "clean.wav", clean, 16000);
  for (const auto& arguments : std::vector<std::vector<std::string>>{
           {"ffmpeg", "-v", "error", "-i", folder / "clean.wav", "-msbc", "1", folder / "a.sbc"},
           {"ffmpeg", "-v", "error", "-f", "sbc", "-i", folder / "a.sbc", folder / "heard.wav"}}) {
    const CommandResult result = Process(arguments).wait();
    ASSERT_EQ(result.status, 0) << result.err;
  }
  const Samples theirs = load(folder / "heard.wav").samples;
  const Samples ours = run_steps("{type: msbc}", clean).audio;
  EXPECT_EQ(Samples(theirs.begin() + 73, theirs.end()), Samples(ours.begin(), ours.end() - 73));
}

TEST(G729, SoundsAsFfmpegDecodesItsPackets) {
  const TempFolder folder;
  const Samples clean = resample(two_seconds_of_speech(), 16000, 8000);
  const auto codec = detail::make_g729();
  std::string stream;
  for (std::size_t i = 0; i < clean.size(); i += 160) {
    std::int16_t frame[160];
    std::uint8_t packet[20];
    detail::to_int16(std::span(clean).subspan(i, 160), frame);
    stream.append(packet, packet + codec->encode(frame, packet));
  }
  const CommandResult result = Process({"ffmpeg", "-v", "error", "-f", "g729", "-i",
                                        folder.write("coded", stream), folder / "heard.wav"})
                                   .wait();
  ASSERT_EQ(result.status, 0) << result.err;
  const Samples theirs = load(folder / "heard.wav").samples;
  const Samples ours = run_steps("{type: g729}", clean, 8000).audio;
  // Its post-filter is that of the full G.729, and not Annex A's.
  EXPECT_GT(snr_db(std::span(theirs).subspan(40, 15000), std::span(ours).first(15000)), 12);
}

}  // namespace
}  // namespace badline::test
