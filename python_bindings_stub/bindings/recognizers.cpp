#include <nanobind/stl/unique_ptr.h>

#include "badline/recognizer.hpp"
#include "convert.hpp"

namespace badline::python {
namespace {

/// KeyboardInterrupt or SystemExit. It is no std::exception, so no run takes it for a bad clip.
struct PythonStop {
  std::shared_ptr<nb::python_error> error;
};

class CallableRecognizer : public Recognizer {
 public:
  CallableRecognizer(nb::callable function, RecognizerInfo info)
      : function_(std::move(function)), info_(std::move(info)) {}

  RecognizerInfo info() const override { return info_; }

  std::string transcribe(std::span<const float> audio) override {
    return transcribe_batch({&audio, 1}).at(0);
  }

  std::vector<std::string> transcribe_batch(
      std::span<const std::span<const float>> audios) override {
    const nb::gil_scoped_acquire acquired;
    try {
      nb::list arrays;
      // Copies, because the callable may keep them or write to them.
      for (const auto audio : audios)
        arrays.append(to_array(std::vector(audio.begin(), audio.end())));
      std::vector<std::string> texts;
      for (const nb::handle text : function_(arrays)) texts.push_back(from_text(text));
      return texts;
    } catch (nb::python_error& error) {
      if (!error.matches(PyExc_Exception)) {
        throw PythonStop{std::make_shared<nb::python_error>(std::move(error))};
      }
      throw RecognizerError(from_text(nb::getattr(error.type(), "__name__")) + ": " +
                            from_text(nb::str(error.value())));
    }
  }

 private:
  nb::callable function_;
  RecognizerInfo info_;
};

}  // namespace

void bind_recognizers(nb::module_& module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const PythonStop& stop) {
      stop.error->restore();
    }
  });
  nb::class_<Recognizer>(module, "Recognizer")
      .def("transcribe", [](Recognizer& self, const Samples& audio, int sample_rate) {
        return without_gil([&] { return transcribe(self, span_of(audio), sample_rate); });
      });
  module.def("named",
             [](const std::string& name, const std::string& language, const std::string& model_id,
                double timeout_s, std::optional<double> max_duration_s) {
               return without_gil([&] {
                 return make_recognizer(name, {language, model_id, timeout_s, max_duration_s});
               });
             });
  module.def("from_callable",
             [](nb::callable function, const std::string& name, const std::string& fingerprint,
                int sample_rate, double max_duration_s,
                std::size_t batch_size) -> std::unique_ptr<Recognizer> {
               return std::make_unique<CallableRecognizer>(
                   std::move(function),
                   RecognizerInfo{name, fingerprint, sample_rate, max_duration_s, batch_size});
             });
}

}  // namespace badline::python
