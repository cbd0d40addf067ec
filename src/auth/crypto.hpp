#pragma once

#include "util/result.hpp"

#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

namespace auth {

#define CRYPTO_FUNCTIONS(X)                                                                        \
  X(BIO_free)                                                                                      \
  X(BIO_new_mem_buf)                                                                               \
  X(BN_bn2binpad)                                                                                  \
  X(ECDSA_SIG_free)                                                                                \
  X(ECDSA_SIG_get0_r)                                                                              \
  X(ECDSA_SIG_get0_s)                                                                              \
  X(EVP_DigestSign)                                                                                \
  X(EVP_DigestSignInit_ex)                                                                         \
  X(EVP_MD_CTX_free)                                                                               \
  X(EVP_MD_CTX_new)                                                                                \
  X(EVP_PKEY_CTX_set_rsa_padding)                                                                  \
  X(EVP_PKEY_CTX_set_rsa_pss_saltlen)                                                              \
  X(EVP_PKEY_free)                                                                                 \
  X(EVP_PKEY_get_bits)                                                                             \
  X(EVP_PKEY_get_size)                                                                             \
  X(EVP_PKEY_is_a)                                                                                 \
  X(PEM_read_bio_PrivateKey)                                                                       \
  X(d2i_ECDSA_SIG)

/// The functions of libcrypto that signing needs.
struct Crypto {
#define X(name) decltype(&::name) name;
  CRYPTO_FUNCTIONS(X)
#undef X
};

/// Where libcurl is the system's, so is this library, and it is loaded on first use: linked in,
/// its tables would cost every command a quarter of a millisecond of relocations.
Result<Crypto> load_crypto();

} // namespace auth
