#include "badline/log_mel.hpp"
#include "badline/spec_augment.hpp"
#include "feature_arrays.hpp"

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

nb::dict log_mel_keywords(const LogMel& log_mel) {
  const LogMelOptions& options = log_mel.options();
  nb::dict keywords;
  keywords["style"] = options.style;
  keywords["mels"] = options.mels;
  keywords["sample_rate"] = options.sample_rate;
  if (!options.edges.empty()) keywords["edges"] = options.edges;
  keywords["normalize"] = options.normalize;
  return keywords;
}

nb::dict spec_augment_keywords(const SpecAugment& masks) {
  const SpecAugmentOptions& options = masks.options();
  nb::dict keywords;
  keywords["freq_masks"] = options.freq_masks;
  keywords["freq_width"] = options.freq_width;
  keywords["time_masks"] = options.time_masks;
  keywords["time_width"] = options.time_width;
  keywords["time_warp"] = options.time_warp;
  keywords["fill"] = options.fill;
  keywords["seed"] = masks.seed();
  return keywords;
}

}  // namespace

void bind_features(nb::module_& module) {
  using nb::arg;
  nb::class_<LogMel>(module, "LogMel")
      .def("__init__",
           [](LogMel* self, const std::string& style, int mels, int sample_rate,
              const std::string& edges, bool normalize) {
             new (self) LogMel({style, mels, sample_rate, edges, normalize});
           })
      .def("keywords", log_mel_keywords)
      .def("mels", [](const LogMel& self) { return self.options().mels; })
      .def("frames", &LogMel::frames)
      .def("write", write_log_mel, arg().noconvert(), arg().none(), arg().noconvert(), arg(), arg(),
           WithoutGil());

  nb::class_<SpecAugment>(module, "SpecAugment")
      .def("__init__",
           [](SpecAugment* self, int freq_masks, int freq_width, int time_masks, double time_width,
              int time_warp, const std::string& fill, std::uint64_t seed) {
             new (self) SpecAugment(
                 {freq_masks, freq_width, time_masks, time_width, time_warp, fill}, seed);
           })
      .def("keywords", spec_augment_keywords)
      .def("write", write_masked, arg().noconvert(), arg().none(), arg().noconvert(), arg(), arg(),
           arg(), arg(), WithoutGil());
}

}  // namespace badline::python
