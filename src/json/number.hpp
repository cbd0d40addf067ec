#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace json {

/// Whether the whole text follows JSON's number grammar.
bool is_number_text(std::string_view text);

/// The exact value of a JSON number: `digits` times ten to the `exponent`.
struct Decimal {
  explicit Decimal(std::string_view number_text);

  bool negative = false;
  /// Without leading or trailing zeros; empty for zero.
  std::string digits;
  int64_t exponent = 0;

  bool is_integer() const { return exponent >= 0; }
  std::optional<int64_t> to_integer() const;

  /// Below, at or above zero as this is less than, equal to or greater than `other`.
  int compare(const Decimal& other) const;
};

} // namespace json
