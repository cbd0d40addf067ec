#pragma once

#include "json/value.hpp"

namespace schema {

/// Applies a keyword of `schema` that needs no other schema and no pattern: `type`, `enum`,
/// `const`, `uniqueItems` and the limits on numbers and sizes. Returns the rule that `instance`
/// breaks, such as "must be at least 1"; nothing if it keeps it, or if the keyword is malformed.
std::optional<std::string> broken_rule(const json::Value& schema, const json::Member& keyword,
                                       const json::Value& instance);

/// `"a", "b", 3`, cut short where there are many.
std::string list_values(const std::vector<const json::Value*>& values);

} // namespace schema
