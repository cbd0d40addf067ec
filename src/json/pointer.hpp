#pragma once

#include "util/text.hpp"

namespace json {

/// A key as one step of a JSON Pointer (RFC 6901), and back.
inline std::string escape_pointer(std::string_view key) {
  return util::replace_all(util::replace_all(key, "~", "~0"), "/", "~1");
}

inline std::string unescape_pointer(std::string_view step) {
  return util::replace_all(util::replace_all(step, "~1", "/"), "~0", "~");
}

} // namespace json
