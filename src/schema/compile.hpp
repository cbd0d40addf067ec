#pragma once

#include "schema/document.hpp"

namespace schema {

struct Finding {
  /// A JSON Pointer into the schema, such as "/properties/id/type"; empty for the root.
  std::string pointer;
  std::string message;
};

struct Compilation {
  /// Where the schema breaks its draft's rules or refers to a part of itself that is missing.
  std::vector<Finding> faults;
  /// Patterns that the engine cannot compile, which validation skips.
  std::vector<Finding> bad_patterns;
  /// References to other documents, which are never fetched and which validation skips.
  std::vector<Finding> remote_references;
  /// A `$schema` that we do not know. The document's default draft was applied in its place.
  std::optional<std::string> unsupported_draft;

  bool is_sound() const { return faults.empty(); }
};

/// Reads the whole schema and says what is wrong with it. Validation does not depend on this.
Compilation compile(const Document& document);

} // namespace schema
