#pragma once

#include "util/result.hpp"
#include "json/value.hpp"

namespace json {

enum class Syntax {
  /// Plain JSON from a user. A byte order mark is skipped; malformed UTF-8 is refused.
  strict,
  /// A file that people edit: like strict, with comments and trailing commas.
  edited,
  /// What a server sent: plain JSON, in which malformed UTF-8 passes.
  received,
};

/// Fails with invalid_json or limit_exceeded, and a message such as "line 3, column 7: syntax
/// error" that never quotes the input.
Result<Value> parse(std::string_view text, Syntax syntax = Syntax::strict);

/// Like parse(), without building the value.
Result<void> validate(std::string_view text, Syntax syntax = Syntax::strict);

/// Like parse(), giving the same value as compact JSON text.
Result<std::string> compact(std::string_view text, Syntax syntax = Syntax::strict);

} // namespace json
