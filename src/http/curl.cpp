#include "http/curl.hpp"

#include "io/uv.hpp"
#include "util/text.hpp"

namespace http {
namespace {

#ifdef CURL_STATICLIB

Result<Curl> find_functions() {
#define X(name) &::curl_##name,
  return Curl{CURL_FUNCTIONS(X)};
#undef X
}

#else

#ifdef __APPLE__
constexpr const char* k_library = "/usr/lib/libcurl.4.dylib";
#else
constexpr const char* k_library = "libcurl.so.4";
#endif

Result<Curl> find_functions() {
  static uv_lib_t library;
  Curl curl{};
  bool loaded = uv_dlopen(k_library, &library) == 0;
#define X(name)                                                                                    \
  loaded = loaded && uv_dlsym(&library, "curl_" #name, reinterpret_cast<void**>(&curl.name)) == 0;
  CURL_FUNCTIONS(X)
#undef X
  if (!loaded)
    return fail(Code::internal_error, "Cannot load libcurl", uv_dlerror(&library),
                "Install libcurl 7.80 or newer (Debian and Ubuntu: libcurl4)");
  return curl;
}

#endif

Result<Curl> load() {
  LET(const Curl curl, find_functions());
  curl.global_init(CURL_GLOBAL_DEFAULT);
  return curl;
}

} // namespace

Result<const Curl*> load_curl() {
  static const Result<Curl> curl = load();
  if (!curl)
    return fail(curl.error());
  return &*curl;
}

} // namespace http
