#include "badline/log_mel.hpp"
#include "badline/spec_augment.hpp"
#include "feature_arrays.hpp"
#include "keywords.hpp"

namespace badline::python {
namespace {

using CpuAudio = nb::ndarray<const float, nb::c_contig, nb::device::cpu>;
using CpuFeaturesIn = nb::ndarray<const float, nb::device::cpu>;
using CpuFeaturesOut = nb::ndarray<float, nb::device::cpu>;

std::vector<std::int64_t> lengths_or_whole(const HostLengths& lengths, std::int64_t clips,
                                           std::int64_t width) {
  return lengths ? *lengths : std::vector<std::int64_t>(clips, width);
}

/// Returns each clip's frames.
std::vector<std::int64_t> write_log_mel(const LogMel& log_mel, const CpuAudio& audio,
                                        const HostLengths& given, const CpuFeaturesOut& out,
                                        bool mels_last, int threads) {
  const FeatureShape shape = feature_shape(out, mels_last);
  std::vector lengths = lengths_or_whole(given, shape.clips, audio.shape(audio.ndim() - 1));
  log_mel.write({audio.data(), audio.size()}, lengths, {out.data(), out.size()},
                {.layout = shape.layout, .threads = threads});
  for (std::int64_t& length : lengths) length = log_mel.frames(length);
  return lengths;
}

void write_masked(const SpecAugment& masks, const CpuFeaturesIn& features,
                  const HostLengths& frames, const CpuFeaturesOut& out, bool mels_last,
                  const std::vector<std::string>& ids, std::uint64_t epoch, int threads) {
  const FeatureShape shape = feature_shape(features, mels_last);
  masks.write({features.data(), features.size()}, {out.data(), out.size()}, shape,
              lengths_or_whole(frames, shape.clips, shape.frames), masks.mask_seeds(ids, epoch),
              threads);
}

void each_keyword(const auto& field, LogMelOptions& self) {
  BADLINE_FIELDS(self.style, self.mels, self.sample_rate, self.edges, self.normalize);
}

void each_keyword(const auto& field, SpecAugmentOptions& self) {
  BADLINE_FIELDS(self.freq_masks, self.freq_width, self.time_masks, self.time_width, self.time_warp,
                 self.fill);
}

template <class Options>
Options options_of(const nb::dict& keywords) {
  Options options;
  each_keyword(Keywords{keywords}, options);
  return options;
}

template <class Maker>
nb::dict keywords_of(const Maker& maker) {
  nb::dict keywords;
  auto options = maker.options();
  each_keyword([&](auto name, auto& value) { keywords[nb::cast(name)] = value; }, options);
  return keywords;
}

}  // namespace

void bind_features(nb::module_& module) {
  using nb::arg;
  nb::class_<LogMel>(module, "LogMel")
      .def("__init__",
           [](LogMel* self, const nb::dict& given) {
             new (self) LogMel(options_of<LogMelOptions>(given));
           })
      .def("keywords", keywords_of<LogMel>)
      .def("mels", [](const LogMel& self) { return self.options().mels; })
      .def("frames", &LogMel::frames)
      .def("write", write_log_mel, arg().noconvert(), arg().none(), arg().noconvert(), arg(), arg(),
           WithoutGil());

  nb::class_<SpecAugment>(module, "SpecAugment")
      .def("__init__",
           [](SpecAugment* self, const nb::dict& given, std::uint64_t seed) {
             new (self) SpecAugment(options_of<SpecAugmentOptions>(given), seed);
           })
      .def("keywords", keywords_of<SpecAugment>)
      .def("write", write_masked, arg().noconvert(), arg().none(), arg().noconvert(), arg(), arg(),
           arg(), arg(), WithoutGil());
}

}  // namespace badline::python
