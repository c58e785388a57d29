// A GoogleTest gate on a recognizer's robustness.
#include <gtest/gtest.h>

#include <badline/evaluate.hpp>

TEST(Robustness, HoldsUpOnAWidebandCall) {
  // Your own clips, from badline::read_clips, and your own recognizer go here.
  const std::vector<badline::Clip> clips{{.id = "001",
                                          .path = "/usr/share/pocketsphinx/test/data/cards/001.wav",
                                          .text = "ten of clubs"}};
  const auto recognizer = badline::make_recognizer("pocketsphinx");
  const std::vector<badline::Condition> conditions{
      {"clean", badline::Recipe::from_yaml("steps: []")},
      {"g722", badline::Recipe::from_yaml("steps: [{type: g722}]")}};
  const badline::Report report = badline::evaluate(clips, *recognizer, conditions);

  // Add .baseline = badline::Report::load("report.json") to fail on a significant rise too.
  const badline::Gates gates{.max_wer = {{"clean", 0.2}, {"g722", 0.4}}};
  EXPECT_EQ(badline::check_gates(report, gates), std::vector<std::string>()) << report.table();
}
