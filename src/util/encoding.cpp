#include "util/encoding.hpp"

#include "util/text.hpp"

// The one-shot and EVP digests start OpenSSL's providers, which takes as long as a warm call.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <cctype>
#include <charconv>

namespace util {
namespace {

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* buffer_of(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

} // namespace

std::string hex(std::string_view bytes) {
  constexpr std::string_view k_digits = "0123456789abcdef";
  std::string out;
  for (const unsigned char byte : bytes) {
    out += k_digits[byte >> 4];
    out += k_digits[byte & 15];
  }
  return out;
}

std::string base64(std::string_view bytes) {
  std::string out(bytes.size() / 3 * 4 + 5, '\0');
  out.resize(EVP_EncodeBlock(buffer_of(out), bytes_of(bytes), static_cast<int>(bytes.size())));
  return out;
}

std::optional<std::string> decode_base64(std::string_view text) {
  std::string clean(text);
  std::erase_if(clean, [](char c) { return c == '\r' || c == '\n'; });
  while (clean.ends_with('='))
    clean.pop_back();
  if (clean.size() % 4 == 1 || contains(clean, "="))
    return std::nullopt;
  const size_t size = clean.size() * 3 / 4;
  clean.append((4 - clean.size() % 4) % 4, '=');
  std::string out(clean.size(), '\0');
  if (EVP_DecodeBlock(buffer_of(out), bytes_of(clean), static_cast<int>(clean.size())) < 0)
    return std::nullopt;
  out.resize(size);
  return out;
}

std::string percent_encode(std::string_view text, std::string_view keep) {
  std::string out;
  for (const char& c : text) {
    const std::string_view byte(&c, 1);
    if (std::isalnum(static_cast<unsigned char>(c)) || contains("-._~", byte) ||
        contains(keep, byte))
      out += c;
    else
      append(out, '%', upper(hex(byte)));
  }
  return out;
}

std::string percent_decode(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      out += static_cast<char>(byte);
      i += 2;
    } else {
      out += text[i];
    }
  }
  return out;
}

std::string sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, bytes.data(), bytes.size());
  SHA256_Final(buffer_of(digest), &context);
  return digest;
}

} // namespace util
