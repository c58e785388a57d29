#include <mpg123.h>

#include <memory>
#include <new>
#include <optional>
#include <vector>

#include "audio/containers.hpp"
#include "audio/decoders.hpp"
#include "base/fail.hpp"

namespace badline::detail {
namespace {

using MpegDecoder = std::unique_ptr<mpg123_handle, decltype(&mpg123_delete)>;

MpegDecoder make_mpeg_decoder() {
  MpegDecoder decoder(mpg123_new(nullptr, nullptr), mpg123_delete);
  if (!decoder) throw std::bad_alloc();
  mpg123_param(decoder.get(), MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT, 0);
  mpg123_param(decoder.get(), MPG123_REMOVE_FLAGS, MPG123_AUTO_RESAMPLE, 0);
  if (mpg123_open_feed(decoder.get()) != MPG123_OK) throw std::bad_alloc();
  return decoder;
}

}  // namespace

StoredBytes decode_mpeg(const StoredBytes& tagged) {
  const StoredBytes media = without_closing_tags(tagged);
  return StoredBytes::scratch([&](int descriptor) {
    constexpr std::size_t block = 1 << 16;
    const MpegDecoder decoder = make_mpeg_decoder();
    std::optional<DecodedWriter> writer;
    std::vector<float> samples(block);
    for (std::size_t fed = 0;;) {
      std::size_t bytes = 0;
      const int status = mpg123_read(decoder.get(), samples.data(), block * sizeof(float), &bytes);
      if (writer) writer->write({samples.data(), bytes / sizeof(float)});
      if (status == MPG123_NEW_FORMAT) {
        if (writer) throw AudioError("its sample rate or channels change part of the way through");
        long rate = 0;
        int channels = 0;
        mpg123_getformat(decoder.get(), &rate, &channels, nullptr);
        writer.emplace(descriptor, static_cast<int>(rate), channels);
      } else if (status == MPG123_NEED_MORE) {
        const std::string more = media.read(fed, block);
        if (more.empty()) break;
        mpg123_feed(decoder.get(), reinterpret_cast<const unsigned char*>(more.data()),
                    more.size());
        fed += more.size();
      } else if (status != MPG123_OK) {
        fail<AudioError>("damaged: {}", mpg123_strerror(decoder.get()));
      }
    }
    if (!writer) throw AudioError("cannot be read as audio: it has no whole MPEG frames");
  });
}

}  // namespace badline::detail
