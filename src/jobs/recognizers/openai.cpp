// The transcription API of OpenAI, which vLLM and most other servers share.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "audio/audio_writer.hpp"
#include "audio/fingerprint.hpp"
#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "normalize/unicode.hpp"
#include "recognizers/http.hpp"
#include "recognizers/pool.hpp"
#include "recognizers/remote.hpp"

namespace badline::detail {
namespace {

constexpr const char* key_variable = "BADLINE_API_KEY";

std::string key_from_environment() {
  const char* const given = std::getenv(key_variable);
  std::string key(trim(given ? given : ""));
  if (std::ranges::any_of(key,
                          [](unsigned char letter) { return letter <= ' ' || letter > '~'; })) {
    fail("{} holds a space, a line end or a character beyond ASCII", key_variable);
  }
  return key;
}

/// From the server's address, its base URL, or the whole endpoint.
Url transcription_url(const std::string& given) {
  constexpr std::string_view endpoint = "/audio/transcriptions";
  Url url(given);
  url.path.erase(url.path.find_last_not_of('/') + 1);
  if (url.path.empty()) url.path = "/v1";
  if (!url.path.ends_with(endpoint)) url.path += endpoint;
  return url;
}

std::optional<Value> json_object_in(const std::string& body) try {
  Value json = Value::from_json(body);
  return json.is_map() ? std::optional(std::move(json)) : std::nullopt;
} catch (const UsageError&) {
  return std::nullopt;
}

/// Replaces each run of `least` or more characters that is also in `key`.
std::string hide_parts(std::string_view text, std::string_view key, std::size_t least) {
  std::string shown;
  std::size_t hidden_to = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at + least <= text.size() && key.find(text.substr(at, least)) != key.npos) {
      if (at >= hidden_to) shown += "[key]";
      hidden_to = at + least;
    }
    if (at >= hidden_to) shown += text[at];
  }
  return shown;
}

std::string wav_bytes(std::span<const float> audio, int sample_rate) {
  const StoredBytes wav = encode_audio(audio, sample_rate, AudioFormat::wav);
  return wav.read(0, wav.size);
}

class OpenAiRecognizer : public RemoteRecognizer {
 public:
  OpenAiRecognizer(const std::string& url, const RecognizerOptions& options)
      : url_(transcription_url(url)),
        options_(options),
        key_(key_from_environment()),
        connections_(concurrency()) {
    if (options.model.empty()) fail("a server needs {}, such as whisper-1", option("model"));
    if (!(upload_mb() >= 0.5 && upload_mb() <= 1000)) {
      fail("max_upload_mb is {}; give 0.5 to 1000", upload_mb());
    }
    headers_.emplace_back("Expect:");  // Otherwise a large file first waits for leave to be sent.
    if (!key_.empty()) headers_.push_back("Authorization: Bearer " + key_);
    fields_ = {{"model", options.model}, {"response_format", "json"}, {"temperature", "0"}};
    if (const std::string& code = options.language; !code.empty()) {
      fields_.push_back({"language", code.substr(0, code.find_first_of("-_"))});
    }
  }

  RecognizerInfo info() const override {
    RecognizerInfo info{.name = "openai:" + options_.model,
                        .thread_safe = true,
                        .concurrency = concurrency(),
                        .versions = {{"libcurl", curl_version_text()}}};
    info.sample_rate = rate_for(info.sample_rate);
    info.max_duration_s = options_.max_duration_s.value_or(info.max_duration_s);
    // A server can change the model behind a name.
    if (options_.model_id.empty()) return info;
    info.name = options_.model_id;
    Fingerprint model;
    model.add(url_.origin + url_.path + url_.query);
    model.add(fmt::format("{} {}", options_.sample_rate.value_or(0), max_samples()));
    for (const FormPart& field : fields_) model.add(field.bytes);
    info.fingerprint = model.hex();
    return info;
  }

  int rate_for(int sample_rate) const override {
    return options_.sample_rate.value_or(sample_rate);
  }

  std::size_t max_samples() const override {
    constexpr double form_bytes = 4096;
    return static_cast<std::size_t>((upload_mb() * 1e6 - form_bytes) / 2);
  }

  Answer ask(std::span<const float> audio, int sample_rate, const std::stop_token& stop) override {
    std::vector<FormPart> form = fields_;
    form.push_back({"file", wav_bytes(audio, sample_rate), "audio.wav", "audio/wav"});
    const auto connection = connections_.borrow();
    Attempts attempts{.jitter = Random(audio.size())};
    while (true) {
      wait_for_turn(attempts, stop);
      const Clock::time_point start = Clock::now();
      const HttpResponse response =
          connection->post(url_, headers_, form, options_.timeout_s, stop);
      const Seconds took = Clock::now() - start;
      const std::lock_guard lock(mutex_);
      if (response.status / 100 != 2) {
        plan_retry(response, attempts);
        continue;
      }
      ++answers_;
      given_up_in_a_row_ = 0;
      const std::optional<Value> json = json_object_in(response.body);
      const Value* text = json ? json->find("text") : nullptr;
      const Value* error = json ? json->find("error") : nullptr;
      if (error && (error->is_map() || (error->is_string() && !error->string().empty()))) {
        fail<RecognizerError>("the server answers with an error: {}", reason_in(response));
      }
      if (text && text->is_string()) return {transcript_without_key(text->string()), took.count()};
      fail<RecognizerError>("the server's answer has no 'text': {}", reason_in(response));
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  /// One clip's.
  struct Attempts {
    Random jitter;
    std::size_t failed = 0;
    std::size_t answers_seen = 0;
    Clock::time_point next;
  };

  static Clock::time_point after(double seconds) {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(Seconds(seconds));
  }

  std::size_t concurrency() const { return options_.concurrency.value_or(4); }
  double upload_mb() const { return options_.max_upload_mb.value_or(25); }

  void wait_for_turn(const Attempts& attempts, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    std::condition_variable_any never;
    for (Clock::time_point turn; !stop.stop_requested();) {
      turn = std::max(attempts.next, paused_until_);
      if (Clock::now() >= turn) return;
      never.wait_until(lock, stop, turn, [] { return false; });
    }
    throw Cancelled();
  }

  /// Throws unless the request is to be made again.
  void plan_retry(const HttpResponse& response, Attempts& attempts) {
    constexpr double longest_wait_s = 600;
    constexpr std::size_t most_given_up = 5;
    refuse_if_no_clip_could_pass(response);
    const long status = response.status;
    const std::string cause = status == 0 ? "no answer from the server: " + response.body
                                          : fmt::format("HTTP {}: {}", status, reason_in(response));
    if (status == 413) fail<RecognizerError>("{}. Lower {}", cause, option("max_upload_mb"));
    if (status != 0 && status != 408 && status != 429 && status < 500) throw RecognizerError(cause);
    if (response.retry_after_s > longest_wait_s) {
      fail<RecognizerRefusal>("the server asks for a wait of {} s ({})", response.retry_after_s,
                              cause);
    }
    paused_until_ = std::max(paused_until_, after(response.retry_after_s));
    // A server that is answering others is only busy, and this clip's turn will come.
    if (std::exchange(attempts.answers_seen, answers_) < answers_ && status == 429) {
      attempts.failed = 0;
    }
    // One that has gone would otherwise be waited for over again with every clip.
    if (attempts.failed >= options_.retries.value_or(6) || given_up_in_a_row_ >= most_given_up) {
      ++given_up_in_a_row_;
      throw RecognizerError(cause);
    }
    const double backoff_s = std::min(0.5 * std::exp2(attempts.failed++), 30.0);
    attempts.next = after(backoff_s * (0.5 + attempts.jitter.uniform() / 2));
  }

  void refuse_if_no_clip_could_pass(const HttpResponse& response) const {
    const long status = response.status;
    if (status == 401 || status == 403) {
      // Not with the server's words, which often quote part of the key.
      fail<RecognizerRefusal>("{} {} {} (HTTP {})", url_.origin,
                              key_.empty() ? "needs a key in" : "refused the key in", key_variable,
                              status);
    }
    if (status / 100 == 3) {
      fail<RecognizerRefusal>(
          "{} redirects (HTTP {}), and the key and audio go nowhere else. Give the final URL",
          url_.origin, status);
    }
    if (answers_ > 0) return;
    if (response.is_unreachable) {
      fail<RecognizerRefusal>("cannot reach {}: {}", url_.origin, response.body);
    }
    if (status == 404 || status == 405) {
      fail<RecognizerRefusal>("{}{} gives HTTP {}: {}. Check the URL and {}", url_.origin,
                              without_key(url_.path), status, reason_in(response), option("model"));
    }
  }

  std::string reason_in(const HttpResponse& response) const {
    const std::optional<Value> json = json_object_in(response.body);
    const Value* reason = json ? &*json : nullptr;
    for (const char* key : {"error", "detail", "message"}) {
      if (reason && reason->is_map() && reason->find(key)) reason = reason->find(key);
    }
    return valid_utf8(without_key(reason ? reason->to_text() : response.body).substr(0, 300));
  }

  /// For messages. Servers often quote only the start or the end of a key.
  std::string without_key(std::string_view text) const {
    constexpr std::size_t shortest_key = 4;
    constexpr std::size_t shortest_part = 8;
    return key_.size() < shortest_key
               ? std::string(text)
               : hide_parts(text, key_, std::min(key_.size(), shortest_part));
  }

  /// A server that checks no key is often given a word such as "whatever", which speech may hold.
  std::string transcript_without_key(const std::string& text) const {
    constexpr std::size_t longer_than_a_word = 16;
    return key_.size() < longer_than_a_word ? text : hide_parts(text, key_, key_.size());
  }

  const Url url_;
  const RecognizerOptions options_;
  const std::string key_;
  std::vector<std::string> headers_;
  std::vector<FormPart> fields_;
  Pool<HttpConnection> connections_;

  std::mutex mutex_;
  Clock::time_point paused_until_;  ///< Retry-After holds for every request.
  std::size_t answers_ = 0;
  std::size_t given_up_in_a_row_ = 0;
};

}  // namespace

std::unique_ptr<Recognizer> openai_recognizer(const std::string& url,
                                              const RecognizerOptions& options) {
  return std::make_unique<OpenAiRecognizer>(url, options);
}

}  // namespace badline::detail
