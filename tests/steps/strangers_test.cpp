// Babble and overlap draw only on strangers to the clip.
#include <fmt/core.h>

#include <set>

#include "badline/dialogue.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

class Strangers : public testing::Test {
 protected:
  /// Each row gets the file of its number, and is read with the others as a manifest.
  std::vector<Clip> clips_of(const std::vector<std::pair<int, std::string>>& rows) const {
    std::string manifest;
    for (const auto& [file, fields] : rows) {
      save(folder_ / fmt::format("{}.wav", file), white_noise(32000, file), 16000);
      const std::string row = fmt::format(R"({{"audio_filepath": "{}.wav", {}}})", file, fields);
      manifest += Value::from_json(row).to_json() + "\n";
    }
    return read_clips(folder_.write("m.jsonl", manifest));
  }

  static std::set<std::string> talkers(const Value::List& trace) {
    std::set<std::string> ids = {trace.at(1).at("file").string()};
    for (const Value& source : trace.at(0).at("sources").list())
      ids.insert(source.at("file").string());
    return ids;
  }

  static Graph mixing(const std::vector<Clip>& clips) {
    return graph_of("{type: babble, voices: 20, snr_db: 20}, {type: overlap, snr_db: 20}",
                    {.speech = Bank(clips)});
  }

  TempFolder folder_;
};

TEST_F(Strangers, ShareNoRecordingCopyParticipantOrSpeaker) {
  std::filesystem::create_symlink("1.wav", folder_ / "link.wav");
  std::vector<Clip> clips = clips_of(
      {{1, R"("id": "own", "offset": 0, "duration": 1, "copy_of": "first", "recording_id": "r",
             "turns": [{"speaker": "a", "start": 0, "end": 1}, {"speaker": "b", "start": 0, "end": 1}],
             "sources": [{"id": "part"}])"},
       {1, R"("id": "window", "offset": 0.5, "duration": 1)"},
       {2, R"("id": "linked")"},
       {3, R"("id": "sibling", "copy_of": "first")"},
       {4, R"("id": "first")"},
       {5, R"("id": "other-side", "recording_id": "r")"},
       {6, R"("id": "participant", "speaker": "b")"},
       {7, R"("id": "part", "speaker": "c")"},
       {8, R"("id": "same-speaker-as-part", "speaker": "c")"},
       {9, R"("id": "stranger", "speaker": "d")"}});
  clips[2].path = folder_ / "link.wav";
  EXPECT_EQ(talkers(mixing(clips)(clips[0]).trace.steps), std::set<std::string>{"stranger"});
  clips.pop_back();
  EXPECT_ERROR(mixing(clips)(clips[0]), "speech=");
}

TEST_F(Strangers, TakeNoPartInTheConversation) {
  std::vector<std::pair<int, std::string>> rows;
  rows.reserve(8);
  for (int i = 0; i < 8; ++i)
    rows.emplace_back(i, fmt::format(R"("id": "s{0}-{1}", "speaker": "s{0}")", i % 4, i));
  const std::vector<Clip> clips = clips_of(rows);
  const Dialogue talk = Dialogues(clips, {.duration_s = 8, .graphs = {mixing(clips)}})[0];
  for (const Value& side : talk.fields.at("traces").list()) {
    const std::set<std::string> heard = talkers(side.at("trace").list());
    EXPECT_EQ(heard.size(), 4);
    EXPECT_EQ(side.at("trace").list()[0].at("snr_reference"), "active");
    for (const Turn& turn : talk.turns) {
      for (const std::string& id : heard) EXPECT_FALSE(id.starts_with(turn.speaker)) << id;
    }
  }
}

}  // namespace
}  // namespace badline::test
