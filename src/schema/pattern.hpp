#pragma once

#include "util/result.hpp"

#include <memory>

namespace schema {

/// An ECMA-262 regular expression, as JSON Schema uses them.
class Pattern {
public:
  /// Fails with invalid_schema and the engine's reason.
  static Result<Pattern> compile(std::string_view source);

  /// Whether any part of the text matches. Fails with limit_exceeded after 100 ms.
  Result<bool> search(std::string_view text) const;

private:
  std::string m_source;
  std::shared_ptr<void> m_code;
};

} // namespace schema
