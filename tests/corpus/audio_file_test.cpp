#include <numeric>
#include <set>

#include "badline/bank.hpp"
#include "base/parallel.hpp"
#include "corpus_fixtures.hpp"

namespace badline::test {
namespace {
namespace fs = std::filesystem;

class AudioFile : public testing::Test {
 protected:
  /// The three seconds of `wav` as ffmpeg encodes them.
  fs::path encoded(const std::string& name, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"ffmpeg", "-nostdin", "-v", "error", "-i", wav});
    options.push_back(folder / name);
    run_or_fail(options);
    return folder / name;
  }

  fs::path cut_off(const fs::path& path) const {
    const std::string bytes = detail::read_file(path);
    return folder.write("cut" + path.extension().string(), bytes.substr(0, bytes.size() * 2 / 3));
  }

  TempFolder folder;
  std::vector<float> samples = exact_hiss(24000);
  fs::path wav = folder.write("a b é.wav", wav_of_channels({samples}));
};

TEST_F(AudioFile, SavedSamplesReadBackExactly) {
  for (const AudioFormat format : {AudioFormat::wav, AudioFormat::wav_float, AudioFormat::flac}) {
    save(folder / "saved", samples, 22050, format);
    const Audio audio = load(folder / "saved");
    EXPECT_EQ(audio.sample_rate, 22050);
    EXPECT_EQ(audio.samples, samples);
    EXPECT_EQ(load(folder / "saved", {0.5, 0.2}).samples, slice_of(samples, 11025, 4410));
  }
}

TEST_F(AudioFile, ChannelsAreMixedOrChosen) {
  const auto right = exact_hiss(24000, 1);
  const fs::path call = folder.write("call.wav", wav_of_channels({samples, right}));
  EXPECT_EQ(load(call).samples[7], (samples[7] + right[7]) / 2);
  EXPECT_EQ(load(call, {.channel = 0}).samples, samples);
  EXPECT_EQ(load(call, {1, 1, 1}).samples, slice_of(right, 8000, 8000));
  EXPECT_ERROR(load(call, {.channel = 2}), "call.wav: there is no channel 2: it has 2");
}

TEST_F(AudioFile, ASegmentMayOvershootOnlyByRounding) {
  EXPECT_EQ(load(wav, {2, 1.01}).samples.size(), 8000);
  EXPECT_ERROR(load(wav, {2, 2}), "runs past the recording's end at 3 s");
  EXPECT_ERROR(load(wav, {5}), "runs past the recording's end");
  EXPECT_ERROR(load(wav, {-1}), "-1 s is no time in it");
}

TEST_F(AudioFile, BadFilesAreRefusedByName) {
  EXPECT_ERROR(load(folder / "absent.wav"), "absent.wav: No such file");
  EXPECT_ERROR(load(folder.write("empty.wav", "")), "empty.wav: the file is empty");
  EXPECT_ERROR(load(folder.write("page.wav", "<html>")), "page.wav: cannot be read as audio");
  EXPECT_ERROR(load(folder.path()), "not a regular file");
  std::string bytes = detail::read_file(wav);
  EXPECT_ERROR(load(folder.write("slow.wav", bytes.replace(24, 2, "\x07\0", 2))), "rate is 7 Hz");
  save(folder / "nan.wav", samples, 8000, AudioFormat::wav_float);
  bytes = detail::read_file(folder / "nan.wav");
  EXPECT_ERROR(load(folder.write("nan.wav", bytes.replace(1000, 8, 8, '\xff'))), "NaN or infinite");
}

TEST_F(AudioFile, AFileThatWasCutOffIsRefused) {
  EXPECT_ERROR(load(cut_off(wav)), "truncated");
  for (const char* name : {"a.flac", "a.mp3", "a.opus"}) {
    EXPECT_ERROR(load(cut_off(encoded(name))), "truncated") << name;
  }
  EXPECT_ERROR(load(cut_off(encoded("a.webm"))), "ended prematurely");
  std::string sphere =
      "NIST_1A\n   1024\nchannel_count -i 1\nsample_rate -i 8000\nsample_n_bytes -i 2\n"
      "sample_byte_format -s2 01\nsample_count -i 24000\nend_head\n";
  sphere.resize(1024, ' ');
  const fs::path whole = folder.write("a.sph", sphere + detail::read_file(wav).substr(44));
  EXPECT_EQ(load(whole).samples, samples);
  EXPECT_ERROR(load(cut_off(whole)), "truncated");
}

TEST_F(AudioFile, LossyFilesWithoutATrueLengthAreReadToTheEnd) {
  const fs::path unmarked =
      encoded("vbr.mp3", {"-af", "apad=pad_dur=9", "-q:a", "2", "-write_xing", "0"});
  EXPECT_NEAR(load(unmarked).duration_s(), 12, 0.3);
  const std::string mp3 = detail::read_file(encoded("a.mp3"));
  EXPECT_NEAR(load(folder.write("joined.mp3", mp3 + mp3)).duration_s(), 6, 0.4);
  const std::string chain =
      detail::read_file(encoded("a.opus")) + detail::read_file(encoded("b.opus"));
  EXPECT_NEAR(load(folder.write("chain.opus", chain)).duration_s(), 6, 0.1);
}

TEST_F(AudioFile, HeaderlessFilesAreWhatFfmpegMakesOfThem) {
  const std::array<const char*, 4> formats[] = {
      {"a.ulaw", "mulaw", "8000", "-ar"},       {"a.ALAW", "alaw", "8000", "-ar"},
      {"a.sln", "s16le", "8000", "-ar"},        {"a.sln16", "s16le", "16000", "-ar"},
      {"a.gsm", "gsm", "8000", "-sample_rate"}, {"a.g722", "g722", "16000", nullptr}};
  for (const auto& [name, format, rate, option] : formats) {
    const fs::path raw = encoded(name, {"-ar", rate, "-f", format});
    std::vector<std::string> decode = {
        "ffmpeg", "-y", "-f", format, "-i", raw, folder / "theirs.wav"};
    if (option) decode.insert(decode.begin() + 2, {option, rate});
    run_or_fail(decode);
    const Audio theirs = load(folder / "theirs.wav");
    EXPECT_EQ(load(raw).sample_rate, theirs.sample_rate) << name;
    EXPECT_TRUE(load(raw).samples == theirs.samples) << name;
    EXPECT_EQ(load(raw, {1, 1}).samples,
              slice_of(theirs.samples, theirs.sample_rate, theirs.sample_rate));
  }
  EXPECT_EQ(load(folder.write("b.vox", std::string(4000, '\x08'))).duration_s(), 1);
  EXPECT_EQ(load(folder.write("riff.gsm", detail::read_file(wav))).samples, samples);
  EXPECT_ERROR(load(folder.write("text.gsm", "some text")), "does not hold GSM frames");
}

TEST_F(AudioFile, AWavWhoseSizesAreZeroOrSlightlyWrongIsReadWhole) {
  const std::string whole = detail::read_file(wav);
  for (const std::uint32_t size : {0, 48044, 16000}) {
    std::string bytes = whole;
    for (const int at : {4, 40}) bytes.replace(at, 4, reinterpret_cast<const char*>(&size), 4);
    EXPECT_TRUE(load(folder.write("a.wav", bytes)).samples == samples) << size;
  }
  const std::string noted = whole + std::string("note\0\2\0\0", 8) + std::string(512, 'x');
  EXPECT_TRUE(load(folder.write("a.wav", noted)).samples == samples);
}

TEST_F(AudioFile, Mp3IsReadInsideWavAndBeforeTags) {
  const fs::path inside = encoded("mp3.wav", {"-c:a", "libmp3lame"});
  EXPECT_NEAR(load(inside).duration_s(), 3, 0.3);
  EXPECT_ERROR(load(cut_off(inside)), "truncated");
  const fs::path bare = encoded("bare.mp3", {"-write_xing", "0"});
  const std::string picture(8160, '\xFF');
  const std::string footer =
      std::string("APETAGEX\xD0\7\0\0\0\x20\0\0", 16) + std::string(16, '\0');
  for (const std::string& tag :
       {"APETAGEX" + std::string(9000, '\0'), picture + footer + "TAG" + std::string(125, ' ')}) {
    EXPECT_TRUE(load(folder.write("a.mp3", detail::read_file(bare) + tag)).samples ==
                load(bare).samples);
  }
}

TEST_F(AudioFile, ChainedOpusIsItsStreamsEndToEnd) {
  const fs::path link = encoded("a.opus");
  std::vector<float> twice = load(link).samples;
  std::ranges::copy(load(link).samples, std::back_inserter(twice));
  const std::string bytes = detail::read_file(link);
  EXPECT_TRUE(load(folder.write("b.opus", bytes + bytes)).samples == twice);
  const std::string wider = detail::read_file(encoded("c.opus", {"-ar", "48000"}));
  EXPECT_NEAR(load(folder.write("b.opus", bytes + wider)).duration_s(), 6, 0.02);
}

TEST_F(AudioFile, G711IsWrittenWithoutLosingItsOwnLevels) {
  std::string codes(256, '\0');
  std::iota(codes.begin(), codes.end(), '\0');
  for (const auto& [name, format] :
       {std::pair("a.ulaw", AudioFormat::wav_ulaw), {"a.alaw", AudioFormat::wav_alaw}}) {
    const std::vector<float> levels = load(folder.write(name, codes)).samples;
    save(folder / "a.wav", levels, 8000, format);
    EXPECT_EQ(load(folder / "a.wav").samples, levels);
    EXPECT_LT(fs::file_size(folder / "a.wav"), 400);
    save(folder / "a.wav", std::vector<float>{-1, 1}, 8000, format);
    EXPECT_LT(load(folder / "a.wav").samples[0], -0.97);
  }
}

TEST_F(AudioFile, ASegmentOfALossyFileIsASliceOfTheWhole) {
  for (const char* name : {"a.mp3", "a.opus", "a.m4a"}) {
    const fs::path path = encoded(name);
    const Audio whole = load(path);
    EXPECT_NEAR(whole.duration_s(), 3, 0.15) << name;
    const std::size_t rate = whole.sample_rate;
    EXPECT_EQ(load(path, {1.5, 1}).samples, slice_of(whole.samples, rate * 3 / 2, rate)) << name;
    EXPECT_ERROR(load(path, {9, 1}), "runs past the recording's end");
  }
}

TEST_F(AudioFile, TheSoundOfAVideoIsReadWhateverItsName) {
  const fs::path video = encoded(
      "v.mkv", {"-f", "lavfi", "-i", "color=s=16x16:d=3:r=1", "-c:v", "ffv1", "-c:a", "flac"});
  const fs::path odd = folder / "-i $(x); 'concat:a|b'.mkv";
  fs::rename(video, odd);
  EXPECT_EQ(load(odd).samples, samples);
}

TEST_F(AudioFile, APlaylistIsNotFollowed) {
  fs::copy(wav, folder / "plain.wav");
  EXPECT_ERROR(load(folder.write("list.m4a", "ffconcat version 1.0\nfile plain.wav\n")),
               "not on whitelist");
}

TEST_F(AudioFile, WithoutFfmpegTheErrorSaysWhatToInstall) {
  const CommandResult result =
      Process({"env", "PATH=" + folder.path().string(), badline_command({})[0], "augment",
               encoded("a.m4a"), "-o", folder / "out.wav", "--recipe", "phone-line"})
          .wait();
  EXPECT_TRUE(contains(result.err, "apt-get install ffmpeg"));
}

TEST_F(AudioFile, ACommandRunsOnlyIfAllowedAndOnceForAllItsSegments) {
  const fs::path count = folder / "count";
  folder.write("data/wav.scp",
               fmt::format("r echo >> {}; cat '{}' |\n", count.string(), wav.string()));
  std::string segments;
  for (int i = 0; i < 6; ++i) segments += fmt::format("u{} r {} {}\n", i, i * 0.5, i * 0.5 + 0.5);
  folder.write("data/segments", segments);
  EXPECT_ERROR(load(read_clips(folder / "data")[0]), "allow_commands=");
  EXPECT_ERROR(Bank(folder / "data").length(0, 8000), "allow_commands=");
  EXPECT_FALSE(fs::exists(count));

  const std::vector<Clip> clips = read_clips(folder / "data", {.allow_commands = true});
  detail::parallel_for(clips.size(), 3, [&](std::size_t i) {
    EXPECT_EQ(load(clips[i]).samples, slice_of(samples, 4000 * i, 4000));
  });
  EXPECT_EQ(Bank(clips).read(2, 8000, 0, 4000), slice_of(samples, 8000, 4000));
  EXPECT_EQ(detail::read_file(count), "\n");
}

TEST_F(AudioFile, AFailedCommandIsReportedInItsOwnWords) {
  const Clip clip{.path = "cat absent.flac | cat", .source = AudioSource::command};
  EXPECT_ERROR(load(clip), "the command failed: cat: absent.flac");
}

TEST(RealAudioFiles, AllButTwoAreRead) {
  SKIP_WITHOUT_DATA();
  std::set<std::string> refused;
  for (const Clip& clip : read_clips(data_folder() / "files")) {
    const std::string error = error_of([&] { EXPECT_FALSE(load(clip).samples.empty()); });
    if (error != "no error") refused.insert(clip.id);
  }
  EXPECT_EQ(refused, (std::set<std::string>{"pcmwaveformat-24bit-4byte-48kHz-stereo",
                                            "waveformatextensible-24bit-4byte-48kHz-stereo"}));
}

TEST_F(AudioFile, ChannelsThatCancelAreNotSilence) {
  Samples opposite = speech();
  for (float& sample : opposite) sample = -sample;
  save_channels(folder / "a.wav", {speech(), opposite});
  EXPECT_EQ(load(folder / "a.wav").samples, speech());
  EXPECT_EQ(load(folder / "a.wav", {1, 1}).samples, Samples(&speech()[16000], &speech()[32000]));
  EXPECT_EQ(Bank(folder / "a.wav").read(0, 16000, 0, speech().size()), speech());
  // Nor with an offset, or from halfway on.
  Samples left = speech();
  Samples late = left;
  for (std::size_t i = 0; i < left.size(); ++i) {
    late[i] = (i < 8192 * 7 ? left[i] : -left[i]) / 2 + 0.25F;
    left[i] = left[i] / 2 + 0.25F;
  }
  save_channels(folder / "c.wav", {left, late});
  const Samples flipped = load(folder / "c.wav").samples;
  EXPECT_NEAR(power_db(centred({&flipped[8192 * 7], &flipped.back()})),
              power_db(centred({&left[8192 * 7], &left.back()})), 0.1);
  // Unrelated sides of a call are averaged as they are.
  save_channels(folder / "b.wav", {opposite, white_noise(opposite.size())});
  const Samples mix = load(folder / "b.wav").samples;
  const Samples right = load(folder / "b.wav", {.channel = 1}).samples;
  for (std::size_t i = 0; i < mix.size(); ++i) ASSERT_EQ(mix[i], (opposite[i] + right[i]) / 2);
}

}  // namespace
}  // namespace badline::test
