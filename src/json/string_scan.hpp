#pragma once

#include <string_view>

namespace json {

struct ScannedString {
  /// Just past the closing quote; the end of the text if there is none.
  size_t end;
  /// It is closed, and has no control characters and no escapes but \" \\ \n \r \t \b and \f.
  /// Such a literal is valid, and is what Writer would make of its content if that is UTF-8.
  bool is_plain;
};

/// Reads the string literal whose opening quote is at `start`, at about a byte per cycle however
/// many escapes it has. The text of large results is full of them, and each one stalls a parser.
ScannedString scan_string(std::string_view text, size_t start);

} // namespace json
