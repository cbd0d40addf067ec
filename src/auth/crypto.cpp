#include "auth/crypto.hpp"

#include "io/uv.hpp"

namespace auth {

#if defined(CURL_STATICLIB) || defined(__APPLE__)

Result<Crypto> load_crypto() {
#define X(name) &::name,
  return Crypto{CRYPTO_FUNCTIONS(X)};
#undef X
}

#else

Result<Crypto> load_crypto() {
  static uv_lib_t library;
  Crypto crypto{};
  bool loaded = uv_dlopen("libcrypto.so.3", &library) == 0;
#define X(name)                                                                                    \
  loaded = loaded && uv_dlsym(&library, #name, reinterpret_cast<void**>(&crypto.name)) == 0;
  CRYPTO_FUNCTIONS(X)
#undef X
  if (!loaded)
    return fail(Code::internal_error, "Cannot load libcrypto", uv_dlerror(&library),
                "Install OpenSSL 3 (Debian and Ubuntu: libssl3)");
  return crypto;
}

#endif

} // namespace auth
