#include "recognizers/protocol.hpp"

#include "badline/recognizer.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace badline::detail {

std::optional<Value> parse_answer(std::string_view line, std::size_t id) {
  line = trim(line);
  line = trim(line.substr(line.rfind('\r') + 1));  // A progress bar may come first.
  if (!line.starts_with('{')) return std::nullopt;
  Value answer;
  try {
    answer = Value::from_json(line);
  } catch (const UsageError&) {
    return std::nullopt;
  }
  const Value* repeated = answer.find("id");
  if (!repeated && !answer.find("text")) return std::nullopt;
  if (repeated && repeated->to_text() == std::to_string(id)) return answer;
  fail<RecognizerError>("the answer {:.200} must repeat the request's id", line);
}

std::string transcript_in(const Value& answer) {
  if (const Value* error = answer.find("error"); error && !error->is_null()) {
    throw RecognizerError(error->to_text());
  }
  const Value* text = answer.find("text");
  if (!text || !text->is_string()) {
    fail<RecognizerError>("the answer {:.200} has neither 'text' nor 'error'", answer.to_json());
  }
  return text->string();
}

}  // namespace badline::detail
