#include "check/codes.hpp"

#include "util/text.hpp"

namespace check {
namespace {

#define MODERN "2026-07-28/"
#define LEGACY "2025-11-25/"
#define CODE(name, severity, place, meaning, fix) {#name, Severity::severity, place, meaning, fix},
constexpr RuleInfo k_rules[] = {
#include "check/codes.inc"
};

} // namespace

std::string_view severity_name(Severity severity) {
  return severity == Severity::pass ? "PASS" : severity == Severity::warning ? "WARNING" : "FAIL";
}

std::string RuleInfo::code() const {
  return util::upper(name);
}

std::string RuleInfo::specification_url() const {
  return place.empty() ? "" : util::cat("https://modelcontextprotocol.io/specification/", place);
}

std::span<const RuleInfo> all_rules() {
  return k_rules;
}

const RuleInfo& info(Rule rule) {
  return k_rules[static_cast<size_t>(rule)];
}

} // namespace check
