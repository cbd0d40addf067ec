#pragma once

#include <string>
#include <vector>

namespace schema {

struct Violation {
  /// The keys and indexes from the root to the value at fault, or to the one that is missing.
  std::vector<std::string> path;
  /// The keyword, such as "minimum" or "required".
  std::string rule;
  /// Completes a sentence about the value: "must be at least 1". Never quotes the value.
  std::string message;
};

using Violations = std::vector<Violation>;

/// Why a value at `path` fits no alternative of a union: the violations of the alternative that
/// was evidently meant, or else one violation of `rule` that sums them up.
Violations explain_union(const std::vector<std::string>& path, const std::string& rule,
                         std::vector<Violations> alternatives);

} // namespace schema
