// Links a recognizer of your own, and prints its phone table:
//
//   link_recognizer test.jsonl
#include <badline/evaluate.hpp>
#include <iostream>
#include <memory>

namespace {

/// Your model goes here. This one runs another at half the volume.
class QuietRecognizer : public badline::Recognizer {
 public:
  badline::RecognizerInfo info() const override {
    return {.name = "pocketsphinx at -6 dB", .sample_rate = 16000, .thread_safe = true};
  }

  std::string transcribe(std::span<const float> audio) override {
    std::vector<float> quiet(audio.begin(), audio.end());
    for (float& sample : quiet) sample /= 2;
    return model_->transcribe(quiet);
  }

 private:
  std::unique_ptr<badline::Recognizer> model_ = badline::make_recognizer("pocketsphinx");
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: link_recognizer MANIFEST\n";
    return 2;
  }
  try {
    QuietRecognizer recognizer;
    const badline::Report report = badline::evaluate(argv[1], recognizer, "phone-table");
    std::cout << report.table();
    return report.failed() == 0 ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
