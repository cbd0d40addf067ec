#pragma once

#include "util/result.hpp"
#include "json/value.hpp"

namespace config {

inline constexpr size_t k_default_max_payload = 10 << 20;

/// What an entry permits. Patterns are globs, and letter case does not count.
struct Policy {
  /// Empty allows every tool.
  std::vector<std::string> allowed_tools;
  std::vector<std::string> denied_tools;
  std::vector<std::string> denied_resources;
  size_t max_payload = k_default_max_payload;

  bool restricts_tools() const { return !allowed_tools.empty() || !denied_tools.empty(); }
  bool allows_tool(std::string_view name) const;
  bool allows_resource(std::string_view uri) const;

  /// Takes in one member of an entry, whose key is a policy key.
  Result<void> add(std::string_view key, const json::Value& value);
};

const std::vector<std::string>& policy_keys();
bool is_policy_key(std::string_view key);

} // namespace config
