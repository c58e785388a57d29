#include "recognizers/http.hpp"

#include "base/fail.hpp"

#ifdef BADLINE_WITH_CURL

#include <curl/curl.h>
#include <dlfcn.h>

#include <cmath>
#include <new>

namespace badline::detail {
namespace {

void* curl_symbol(const char* name) {
  static void* const library = [] {
    void* const loaded = ::dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
    return loaded ? loaded : ::dlopen("libcurl-gnutls.so.4", RTLD_NOW | RTLD_LOCAL);
  }();
  if (!library)
    fail("a server needs libcurl. On Debian or Ubuntu:\n  sudo apt-get install libcurl4");
  void* const symbol = ::dlsym(library, name);
  if (!symbol) fail("this libcurl has no {}; version 7.66 or later is needed", name);
  return symbol;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that it declares.
#define BADLINE_CURL(name)                                        \
  decltype(&curl_##name) name =                                   \
      reinterpret_cast<decltype(&curl_##name)>(curl_symbol("curl" \
                                                           "_" #name))
// NOLINTEND(bugprone-macro-parentheses)

struct CurlCalls {
  BADLINE_CURL(global_init);
  BADLINE_CURL(version_info);
  BADLINE_CURL(free);
  BADLINE_CURL(url);
  BADLINE_CURL(url_set);
  BADLINE_CURL(url_get);
  BADLINE_CURL(url_cleanup);
  BADLINE_CURL(easy_init);
  BADLINE_CURL(easy_setopt);
  BADLINE_CURL(easy_perform);
  BADLINE_CURL(easy_getinfo);
  BADLINE_CURL(easy_strerror);
  BADLINE_CURL(easy_reset);
  BADLINE_CURL(easy_cleanup);
  BADLINE_CURL(slist_append);
  BADLINE_CURL(slist_free_all);
  BADLINE_CURL(mime_init);
  BADLINE_CURL(mime_addpart);
  BADLINE_CURL(mime_name);
  BADLINE_CURL(mime_data);
  BADLINE_CURL(mime_filename);
  BADLINE_CURL(mime_type);
  BADLINE_CURL(mime_free);
  CURLcode started = global_init(CURL_GLOBAL_DEFAULT);
};

const CurlCalls& curl() {
  static const CurlCalls calls;
  return calls;
}

void check_curl(CURLcode code) {
  if (code != CURLE_OK) fail<Error>("libcurl: {}", curl().easy_strerror(code));
}

std::size_t take_body(char* bytes, std::size_t /*size*/, std::size_t count, void* body) noexcept {
  constexpr std::size_t max_body_bytes = 16 << 20;
  auto& text = *static_cast<std::string*>(body);
  if (text.size() + count > max_body_bytes) return 0;
  text.append(bytes, count);
  return count;
}

int is_stopped(void* stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t) noexcept {
  return static_cast<std::stop_token*>(stop)->stop_requested();
}

}  // namespace

std::string curl_version_text() { return curl().version_info(CURLVERSION_FIRST)->version; }

Url::Url(const std::string& text) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl().url(), curl().url_cleanup);
  const auto part = [&](CURLUPart which, const char* lead = "") {
    char* found = nullptr;
    curl().url_get(parsed.get(), which, &found, 0);
    const std::unique_ptr<char, void (*)(void*)> owner(found, curl().free);
    return found ? lead + std::string(found) : "";
  };
  if (curl().url_set(parsed.get(), CURLUPART_URL, text.c_str(), 0) != CURLUE_OK ||
      (part(CURLUPART_SCHEME) != "http" && part(CURLUPART_SCHEME) != "https")) {
    fail("give a URL that starts with http:// or https://, such as http://localhost:8000/v1");
  }
  if (!(part(CURLUPART_USER) + part(CURLUPART_PASSWORD)).empty()) {
    fail("the URL has a user name or a password; put the key in BADLINE_API_KEY");
  }
  host = part(CURLUPART_HOST);
  origin = part(CURLUPART_SCHEME) + "://" + host + part(CURLUPART_PORT, ":");
  path = part(CURLUPART_PATH);
  query = part(CURLUPART_QUERY, "?");
}

HttpConnection::HttpConnection() : handle_(curl().easy_init(), curl().easy_cleanup) {
  check_curl(curl().started);
  if (!handle_) throw std::bad_alloc();
}

HttpResponse HttpConnection::post(const Url& url, const std::vector<std::string>& headers,
                                  const std::vector<FormPart>& form, double timeout_s,
                                  std::stop_token stop) {
  const CurlCalls& calls = curl();
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> lines(nullptr, calls.slist_free_all);
  for (const std::string& header : headers) {
    lines.reset(calls.slist_append(lines.release(), header.c_str()));
  }
  const std::unique_ptr<curl_mime, void (*)(curl_mime*)> mime(calls.mime_init(handle_.get()),
                                                              calls.mime_free);
  for (const FormPart& given : form) {
    curl_mimepart* const part = calls.mime_addpart(mime.get());
    check_curl(calls.mime_name(part, given.name.c_str()));
    check_curl(calls.mime_data(part, given.bytes.data(), given.bytes.size()));
    if (given.file_name.empty()) continue;
    check_curl(calls.mime_filename(part, given.file_name.c_str()));
    check_curl(calls.mime_type(part, given.content_type.c_str()));
  }
  HttpResponse response;
  // A reset keeps the connection, and forgets what is about to go out of scope.
  const std::unique_ptr<void, void (*)(void*)> request(handle_.get(), calls.easy_reset);
  const auto set = [&](CURLoption option, auto value) {
    check_curl(calls.easy_setopt(request.get(), option, value));
  };
  set(CURLOPT_URL, (url.origin + url.path + url.query).c_str());
  if (url.is_loopback()) set(CURLOPT_PROXY, "");
  set(CURLOPT_USERAGENT, "badline");
  set(CURLOPT_HTTPHEADER, lines.get());
  set(CURLOPT_MIMEPOST, mime.get());
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT_MS, std::lround(std::ceil(timeout_s * 1000)));
  set(CURLOPT_WRITEFUNCTION, &take_body);
  set(CURLOPT_WRITEDATA, &response.body);
  set(CURLOPT_XFERINFOFUNCTION, &is_stopped);
  set(CURLOPT_XFERINFODATA, &stop);
  set(CURLOPT_NOPROGRESS, 0L);

  const CURLcode code = calls.easy_perform(request.get());
  if (code == CURLE_ABORTED_BY_CALLBACK) throw Cancelled();
  if (code != CURLE_OK) {
    curl_off_t ready_us = 0;
    calls.easy_getinfo(request.get(), CURLINFO_PRETRANSFER_TIME_T, &ready_us);
    const bool is_unreachable =
        ready_us == 0 || code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_HOST ||
        code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CONNECT_ERROR;
    return {.body = calls.easy_strerror(code), .is_unreachable = is_unreachable};
  }
  curl_off_t retry_after_s = 0;
  calls.easy_getinfo(request.get(), CURLINFO_RESPONSE_CODE, &response.status);
  calls.easy_getinfo(request.get(), CURLINFO_RETRY_AFTER, &retry_after_s);
  response.retry_after_s = static_cast<double>(retry_after_s);
  return response;
}

}  // namespace badline::detail

#else

namespace badline::detail {
namespace {

[[noreturn]] void lack_curl() {
  fail(
      "this badline was built without libcurl. On Debian or Ubuntu, build it again after:\n"
      "  sudo apt-get install libcurl4-openssl-dev");
}

}  // namespace

std::string curl_version_text() { lack_curl(); }
Url::Url(const std::string&) { lack_curl(); }
HttpConnection::HttpConnection() : handle_(nullptr, nullptr) { lack_curl(); }
HttpResponse HttpConnection::post(const Url&, const std::vector<std::string>&,
                                  const std::vector<FormPart>&, double, std::stop_token) {
  lack_curl();
}

}  // namespace badline::detail

#endif

bool badline::detail::Url::is_loopback() const {
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == host.npos);
}
