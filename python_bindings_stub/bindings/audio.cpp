#include "badline/audio.hpp"

#include "audio/audio_writer.hpp"
#include "base/fail.hpp"
#include "convert.hpp"
#include "dsp/channels.hpp"
#include "dsp/vector_math.hpp"

namespace badline::python {

void bind_audio(nb::module_& module) {
  module.def("load", [](const std::filesystem::path& path, double offset_s,
                        std::optional<double> duration_s, std::optional<int> channel) {
    Audio audio = without_gil([&] { return load(path, {offset_s, duration_s, channel}); });
    return nb::make_tuple(to_array(std::move(audio.samples)), audio.sample_rate);
  });
  module.def("save", [](const std::filesystem::path& path, const Samples& samples, int sample_rate,
                        const std::optional<std::string>& name) {
    const auto format = name ? std::optional(detail::audio_format_named(*name)) : std::nullopt;
    without_gil([&] { save(path, span_of(samples), sample_rate, format); });
  });
  module.def("to_int16", [](const Samples& samples) {
    if (const float peak = detail::peak(span_of(samples)); !(peak <= 1)) {
      detail::fail<AudioError>("a sample is {}, and full scale is 1", peak);
    }
    std::vector<std::int16_t> rounded(samples.size());
    detail::to_int16(span_of(samples), rounded.data());
    return to_array(std::move(rounded));
  });
  module.def("mix_channels", [](const nb::ndarray<const float, nb::ndim<2>, nb::f_contig,
                                                  nb::device::cpu>& channels) {
    if (channels.shape(0) == 0) throw nb::value_error("the audio has no channels");
    return to_array(detail::mix_channels({channels.data(), channels.size()}, channels.shape(0)));
  });
  module.def("resample", [](const Samples& samples, int from_rate, int to_rate) {
    return to_array(without_gil([&] { return resample(span_of(samples), from_rate, to_rate); }));
  });
}

}  // namespace badline::python
