#pragma once

#include "json/value.hpp"

#include <optional>

namespace schema {

enum class Draft : uint8_t { d4, d6, d7, d2019, d2020 };

/// The draft that a `$schema` names; nothing for one that we do not know.
std::optional<Draft> draft_named(std::string_view uri);

/// What a keyword's value must be. The forms from `schema` on hold other schemas.
enum class Form : uint8_t {
  anything,
  text,
  flag,
  number,
  positive,
  count,
  /// A flag in draft 4, a number since.
  exclusive_bound,
  list,
  names,
  name_lists,
  types,
  pattern,
  reference,
  schema,
  schema_or_flag,
  schema_or_list,
  schema_list,
  schema_map,
  pattern_map,
  /// A map to schemas or to lists of names.
  dependency_map,
};

/// Which part of validation a keyword belongs to; `none` for annotations and for keywords that
/// only qualify a neighbour.
enum class Role : uint8_t { none, any_value, number, string, array, object, in_place, unevaluated };

struct Keyword {
  std::string_view name;
  Form form;
  Role role;
  Draft first = Draft::d4;
  Draft last = Draft::d2020;
};

/// Null for a word that means nothing in this draft.
const Keyword* find_keyword(std::string_view name, Draft draft);

struct Subschema {
  /// The key or index below the keyword; nothing where the keyword's value is the schema.
  std::optional<std::string> step;
  const json::Value* value;
};

/// What stands where a keyword of this form has its schemas.
std::vector<Subschema> subschemas(Form form, const json::Value& value);

/// A set of JSON Schema types. A number is an integer or a fraction.
using Types = uint8_t;
inline constexpr Types k_null = 1, k_boolean = 2, k_integer = 4, k_fraction = 8, k_string = 16,
                       k_array = 32, k_object = 64;
inline constexpr Types k_number = k_integer | k_fraction;
inline constexpr Types k_any = 127;

Types type_of(const json::Value& value);

/// Empty for a word that is not a type.
Types type_named(std::string_view name);

/// What a schema's `type` allows, together with OpenAPI's `nullable`. Everything where `type` is
/// absent or malformed.
Types declared_types(const json::Value& schema);

std::vector<std::string> type_names(Types types);

} // namespace schema
