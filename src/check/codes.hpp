#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace check {

/// In rising order, so that the worst is the greatest.
enum class Severity : uint8_t { pass, warning, fail };

/// "PASS", "WARNING" or "FAIL".
std::string_view severity_name(Severity severity);

/// What a finding is about. Users see the name in capitals.
enum class Rule : uint8_t {
#define CODE(name, ...) name,
#include "check/codes.inc"
#undef CODE
};

struct RuleInfo {
  std::string_view name;
  Severity severity;
  /// The revision and page of the specification; empty for a rule that has no place in it.
  std::string_view place;
  std::string_view meaning;
  /// Empty for a pass.
  std::string_view fix;

  /// Such as "TOOL_INVALID_NAME".
  std::string code() const;
  /// The address of `place`, or nothing.
  std::string specification_url() const;
};

std::span<const RuleInfo> all_rules();
const RuleInfo& info(Rule rule);

} // namespace check
