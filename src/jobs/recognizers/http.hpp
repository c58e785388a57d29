#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

// libcurl is loaded when this is first used: linking it would add some 30 libraries to the start of
// every command, and to the wheel. Without it, these throw UsageError.
namespace badline::detail {

std::string curl_version_text();

struct Url {
  /// Throws UsageError unless it is http or https, with no user name. The message quotes none of
  /// it.
  explicit Url(const std::string& text);

  bool is_loopback() const;

  std::string origin;  ///< Such as "https://host:8000".
  std::string host;
  std::string path;
  std::string query;  ///< With its question mark, or empty.
};

struct FormPart {
  std::string name;
  std::string bytes;
  std::string file_name;  ///< Empty for a plain field.
  std::string content_type;
};

struct HttpResponse {
  long status = 0;   ///< 0 if there was no answer.
  std::string body;  ///< Or why there was none.
  double retry_after_s = 0;
  bool is_unreachable = false;  ///< No connection was made.
};

/// One connection, kept open between requests, for one thread at a time. It follows no redirect.
class HttpConnection {
 public:
  HttpConnection();

  /// Throws Cancelled within a second of `stop`.
  HttpResponse post(const Url& url, const std::vector<std::string>& headers,
                    const std::vector<FormPart>& form, double timeout_s, std::stop_token stop);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

}  // namespace badline::detail
