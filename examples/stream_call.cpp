// Sends a recording over a VoIP call as if it were live, 20 ms at a time.
//   stream_call clip.wav call.wav
#include <algorithm>
#include <badline/badline.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw badline::UsageError("usage: stream_call INPUT OUTPUT");
  const badline::Audio clip = badline::load(argv[1]);
  const std::size_t frame_size = clip.sample_rate / 50;

  // Making a stream allocates and may read banks, so do it before the audio thread starts.
  const badline::Graph graph("voip");
  badline::Stream stream = graph.stream(clip.sample_rate, {.id = "call-7"});
  std::vector<float> buffer(stream.sample_rate());  // Room to spare, since output sizes can vary.
  std::cout << "latency " << stream.latency() << " samples\n";

  std::vector<float> heard;
  for (std::span<const float> rest = clip.samples; !rest.empty();) {
    const std::span<const float> frame = rest.first(std::min(frame_size, rest.size()));
    const std::span<float> out = stream.process(frame, buffer);  // Safe on an audio thread.
    heard.insert(heard.end(), out.begin(), out.end());
    rest = rest.subspan(frame.size());
  }
  const std::vector<float> tail = stream.finish();
  heard.insert(heard.end(), tail.begin(), tail.end());

  badline::save(argv[2], heard, stream.sample_rate());
  std::cout << stream.trace().to_json() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
