#pragma once

// How a value is spelt in a path, a query, a header, a cookie or a form.

#include "json/value.hpp"

namespace openapi {

using Pairs = std::vector<std::pair<std::string, std::string>>;

struct Style {
  enum Kind : uint8_t { simple, label, matrix, form, deep_object } kind = form;
  bool explode = true;
  bool allow_reserved = false;
  /// What stands between the items of an array, then between those of an array inside it, ...
  std::string delimiters = ",";
  /// The value is one piece of JSON text, whatever its kind.
  bool as_json = false;
};

/// From the style, explode and allowReserved of a Parameter or Encoding Object.
Style read_style(const json::Value& object, Style::Kind fallback);

/// From the collectionFormat of a Swagger parameter.
Style read_collection_format(const json::Value& parameter, Style::Kind kind);

enum class Escape : uint8_t { none, percent };

/// A string's content, or the JSON text of anything else.
std::string plain_text(const json::Value& value);

/// The names and values that one argument becomes in a query, cookie or form. None for null.
Pairs to_pairs(std::string_view name, const json::Value& value, const Style& style, Escape escape);

/// The text that one argument becomes in a path or a header.
std::string to_text(std::string_view name, const json::Value& value, const Style& style,
                    Escape escape);

/// "a=1&b=2".
std::string join_pairs(const Pairs& pairs, std::string_view separator);

} // namespace openapi
