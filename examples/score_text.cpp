// Scores a hypothesis against its reference. It needs only badline::score.
#include <badline/score.hpp>
#include <iostream>

int main() {
  const badline::Scores scores = badline::score("Call me at noon.", "call me at two");
  std::cout << "WER " << 100 * scores.wer() << "%\n";
}
