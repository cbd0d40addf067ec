#include "json/number.hpp"

#include "util/text.hpp"

#include <algorithm>

namespace json {
namespace {

bool skip_one_of(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text.front()) == std::string_view::npos)
    return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

} // namespace

bool is_number_text(std::string_view text) {
  skip_one_of(text, "-");
  if (!skip_one_of(text, "0") && take_digits(text).empty())
    return false;
  if (skip_one_of(text, ".") && take_digits(text).empty())
    return false;
  if (skip_one_of(text, "eE")) {
    skip_one_of(text, "+-");
    if (take_digits(text).empty())
      return false;
  }
  return text.empty();
}

Decimal::Decimal(std::string_view text) : negative(skip_one_of(text, "-")) {
  digits = take_digits(text);
  if (skip_one_of(text, ".")) {
    const std::string_view fraction = take_digits(text);
    digits += fraction;
    exponent = -static_cast<int64_t>(fraction.size());
  }
  if (skip_one_of(text, "eE")) {
    constexpr int64_t k_huge = int64_t{1} << 60;
    const int sign = text.starts_with('-') ? -1 : 1;
    skip_one_of(text, "+-");
    exponent += sign * std::min(util::parse_integer(text).value_or(k_huge), k_huge);
  }
  const size_t kept = digits.find_last_not_of('0') + 1;
  exponent += static_cast<int64_t>(digits.size() - kept);
  digits.resize(kept);
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) {
    negative = false;
    exponent = 0;
  }
}

std::optional<int64_t> Decimal::to_integer() const {
  if (exponent < 0 || exponent > 18)
    return std::nullopt;
  return util::parse_integer(util::cat(negative ? "-0" : "0", digits, std::string(exponent, '0')));
}

int Decimal::compare(const Decimal& other) const {
  const auto sign = [](const Decimal& d) { return d.digits.empty() ? 0 : d.negative ? -1 : 1; };
  const auto magnitude = [](const Decimal& d) {
    return d.exponent + static_cast<int64_t>(d.digits.size());
  };
  if (sign(*this) != sign(other))
    return sign(*this) - sign(other);
  if (magnitude(*this) != magnitude(other))
    return magnitude(*this) < magnitude(other) ? -sign(*this) : sign(*this);
  return sign(*this) * std::clamp(digits.compare(other.digits), -1, 1);
}

} // namespace json
