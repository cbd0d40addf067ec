#include "schema/assertions.hpp"

#include "schema/keywords.hpp"
#include "util/text.hpp"
#include "util/unicode.hpp"
#include "json/number.hpp"
#include "json/write.hpp"

#include <algorithm>
#include <set>

namespace schema {
namespace {

using Rule = std::optional<std::string>;

/// Exact, where floating point would find that 0.3 is no multiple of 0.1. A divisor of more than
/// 18 digits is not checked.
bool is_multiple(const json::Decimal& value, const json::Decimal& divisor) {
  if (value.digits.empty() || divisor.digits.empty() || divisor.digits.size() > 18)
    return true;
  if (value.exponent < divisor.exponent)
    return false;
  // Beyond 64 zeros, more of them add no factor that the divisor could need.
  const std::string zeros(std::min<int64_t>(value.exponent - divisor.exponent, 64), '0');
  const auto modulus = static_cast<uint64_t>(util::parse_integer(divisor.digits).value_or(1));
  uint64_t remainder = 0;
  for (const char digit : value.digits + zeros)
    remainder = (remainder * 10 + (digit - '0')) % modulus;
  return remainder == 0;
}

Rule number_rule(const json::Value& schema, const json::Member& keyword,
                 const json::Value& instance) {
  const std::string& text = keyword.value.number_text();
  const json::Decimal value(instance.number_text());
  const json::Decimal bound(text);
  if (keyword.key == "multipleOf")
    return is_multiple(value, bound) ? Rule() : util::cat("must be a multiple of ", text);
  const bool is_lower = keyword.key.ends_with("inimum");
  const bool exclusive = keyword.key.starts_with("exclusive") ||
                         schema[is_lower ? "exclusiveMinimum" : "exclusiveMaximum"].is_true();
  const int margin = is_lower ? value.compare(bound) : bound.compare(value);
  if (margin > 0 || (margin == 0 && !exclusive))
    return {};
  if (exclusive)
    return util::cat(is_lower ? "must be greater than " : "must be less than ", text);
  return util::cat(is_lower ? "must be at least " : "must be at most ", text);
}

Rule size_rule(const json::Member& keyword, const json::Value& instance) {
  auto size = static_cast<int64_t>(instance.items().size() + instance.members().size());
  for (std::string_view text = instance.string(); !text.empty(); ++size)
    util::take_character(text);
  const bool is_lower = keyword.key.starts_with("min");
  const std::optional<int64_t> bound = keyword.value.integer();
  if (!bound || *bound < 0 || (is_lower ? size >= *bound : size <= *bound))
    return {};
  const char* unit = instance.is_string() ? " character" : instance.is_array() ? " item" : " key";
  return util::cat(is_lower ? "must have at least " : "must have at most ", *bound, unit,
                   *bound == 1 ? "" : "s");
}

Rule enum_rule(const json::Value& choices, const json::Value& instance) {
  std::vector<const json::Value*> listed;
  for (const json::Value& choice : choices.items()) {
    if (json::equal(choice, instance))
      return {};
    listed.push_back(&choice);
  }
  return util::cat("must be one of ", list_values(listed));
}

bool has_repeats(const json::Array& items) {
  std::set<std::string> seen;
  return !std::all_of(items.begin(), items.end(), [&](const json::Value& item) {
    return seen.insert(json::canonical(item)).second;
  });
}

} // namespace

Rule broken_rule(const json::Value& schema, const json::Member& keyword,
                 const json::Value& instance) {
  const std::string& name = keyword.key;
  if (name == "type") {
    const Types types = declared_types(schema);
    if (types & type_of(instance))
      return {};
    return util::cat("must be of type ", util::join(type_names(types), " or "));
  }
  if (name == "const" && !json::equal(keyword.value, instance))
    return util::cat("must be ", list_values({&keyword.value}));
  if (name == "enum" && keyword.value.is_array())
    return enum_rule(keyword.value, instance);
  if (name == "uniqueItems" && keyword.value.is_true() && has_repeats(instance.items()))
    return "must not repeat an item";
  if (name == "const" || !keyword.value.is_number())
    return {};
  if (name.ends_with("imum") || name == "multipleOf")
    return number_rule(schema, keyword, instance);
  return name.starts_with("min") || name.starts_with("max") ? size_rule(keyword, instance) : Rule();
}

std::string list_values(const std::vector<const json::Value*>& values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const json::Value* value : values)
    texts.push_back(util::abbreviate(json::write(*value), 80));
  return util::sample(texts, 30);
}

} // namespace schema
