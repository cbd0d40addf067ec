#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace util {

std::string hex(std::string_view bytes);
std::string base64(std::string_view bytes);

/// Accepts missing padding and line breaks; nothing for any other irregularity.
std::optional<std::string> decode_base64(std::string_view text);

/// Escapes every byte except RFC 3986's unreserved characters and those in `keep`.
std::string percent_encode(std::string_view text, std::string_view keep = {});
std::string percent_decode(std::string_view text);

/// The 32 raw bytes of the digest.
std::string sha256(std::string_view bytes);

} // namespace util
