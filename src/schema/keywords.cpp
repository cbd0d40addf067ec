#include "schema/keywords.hpp"

#include "json/number.hpp"

#include <algorithm>

namespace schema {
namespace {

using enum Draft;

constexpr Keyword k_keywords[] = {
    {"$anchor", Form::text, Role::none, d2019},
    {"$comment", Form::text, Role::none, d7},
    {"$defs", Form::schema_map, Role::none},
    {"$dynamicAnchor", Form::text, Role::none, d2020},
    {"$dynamicRef", Form::reference, Role::in_place, d2020},
    {"$id", Form::text, Role::none, d6},
    {"$recursiveAnchor", Form::flag, Role::none, d2019, d2019},
    {"$recursiveRef", Form::reference, Role::in_place, d2019, d2019},
    {"$ref", Form::reference, Role::in_place},
    {"$schema", Form::text, Role::none},
    {"additionalItems", Form::schema_or_flag, Role::array, d4, d2019},
    {"additionalProperties", Form::schema_or_flag, Role::object},
    {"allOf", Form::schema_list, Role::in_place},
    {"anyOf", Form::schema_list, Role::in_place},
    {"const", Form::anything, Role::any_value, d6},
    {"contains", Form::schema, Role::array, d6},
    {"contentEncoding", Form::text, Role::none, d7},
    {"contentMediaType", Form::text, Role::none, d7},
    {"contentSchema", Form::schema, Role::none, d2019},
    {"definitions", Form::schema_map, Role::none},
    {"dependencies", Form::dependency_map, Role::object, d4, d7},
    {"dependentRequired", Form::name_lists, Role::object, d2019},
    {"dependentSchemas", Form::schema_map, Role::object, d2019},
    {"deprecated", Form::flag, Role::none, d2019},
    {"description", Form::text, Role::none},
    {"else", Form::schema, Role::none, d7},
    {"enum", Form::list, Role::any_value},
    {"examples", Form::list, Role::none, d6},
    {"exclusiveMaximum", Form::exclusive_bound, Role::number},
    {"exclusiveMinimum", Form::exclusive_bound, Role::number},
    {"format", Form::text, Role::none},
    {"id", Form::text, Role::none, d4, d4},
    {"if", Form::schema, Role::in_place, d7},
    {"items", Form::schema_or_list, Role::array},
    {"maxContains", Form::count, Role::none, d2019},
    {"maxItems", Form::count, Role::array},
    {"maxLength", Form::count, Role::string},
    {"maxProperties", Form::count, Role::object},
    {"maximum", Form::number, Role::number},
    {"minContains", Form::count, Role::none, d2019},
    {"minItems", Form::count, Role::array},
    {"minLength", Form::count, Role::string},
    {"minProperties", Form::count, Role::object},
    {"minimum", Form::number, Role::number},
    {"multipleOf", Form::positive, Role::number},
    {"not", Form::schema, Role::in_place},
    {"oneOf", Form::schema_list, Role::in_place},
    {"pattern", Form::pattern, Role::string},
    {"patternProperties", Form::pattern_map, Role::object},
    {"prefixItems", Form::schema_list, Role::array, d2020},
    {"properties", Form::schema_map, Role::object},
    {"propertyNames", Form::schema, Role::object, d6},
    {"readOnly", Form::flag, Role::none, d7},
    {"required", Form::names, Role::object},
    {"then", Form::schema, Role::none, d7},
    {"title", Form::text, Role::none},
    {"type", Form::types, Role::any_value},
    {"unevaluatedItems", Form::schema, Role::unevaluated, d2019},
    {"unevaluatedProperties", Form::schema, Role::unevaluated, d2019},
    {"uniqueItems", Form::flag, Role::array},
    {"writeOnly", Form::flag, Role::none, d7},
};
static_assert(std::is_sorted(std::begin(k_keywords), std::end(k_keywords),
                             [](const Keyword& a, const Keyword& b) { return a.name < b.name; }));

/// "number" comes before "integer", which it includes.
constexpr std::pair<std::string_view, Types> k_type_names[] = {
    {"object", k_object},   {"array", k_array},   {"boolean", k_boolean}, {"number", k_number},
    {"integer", k_integer}, {"string", k_string}, {"null", k_null}};

} // namespace

std::optional<Draft> draft_named(std::string_view uri) {
  constexpr std::pair<std::string_view, Draft> k_drafts[] = {
      {"://json-schema.org/draft-04/schema", d4},
      {"://json-schema.org/draft-06/schema", d6},
      {"://json-schema.org/draft-07/schema", d7},
      {"://json-schema.org/draft/2019-09/schema", d2019},
      {"://json-schema.org/draft/2020-12/schema", d2020}};
  if (uri.ends_with('#'))
    uri.remove_suffix(1);
  for (const auto& [address, draft] : k_drafts)
    if (uri.ends_with(address))
      return draft;
  return std::nullopt;
}

const Keyword* find_keyword(std::string_view name, Draft draft) {
  const Keyword* found =
      std::lower_bound(std::begin(k_keywords), std::end(k_keywords), name,
                       [](const Keyword& keyword, std::string_view n) { return keyword.name < n; });
  const bool known = found != std::end(k_keywords) && found->name == name;
  return known && found->first <= draft && draft <= found->last ? found : nullptr;
}

std::vector<Subschema> subschemas(Form form, const json::Value& value) {
  std::vector<Subschema> found;
  if (form == Form::schema_list || (form == Form::schema_or_list && value.is_array())) {
    for (const json::Value& item : value.items())
      found.push_back({std::to_string(found.size()), &item});
  } else if (form == Form::schema || form == Form::schema_or_list ||
             (form == Form::schema_or_flag && !value.is_bool())) {
    found.push_back({std::nullopt, &value});
  } else if (form == Form::schema_map || form == Form::pattern_map ||
             form == Form::dependency_map) {
    for (const json::Member& member : value.members())
      if (form != Form::dependency_map || !member.value.is_array())
        found.push_back({member.key, &member.value});
  }
  return found;
}

Types type_of(const json::Value& value) {
  if (value.is_number())
    return json::Decimal(value.number_text()).is_integer() ? k_integer : k_fraction;
  return type_named(json::kind_name(value.kind()));
}

Types type_named(std::string_view name) {
  for (const auto& [known, types] : k_type_names)
    if (name == known)
      return types;
  return 0;
}

Types declared_types(const json::Value& schema) {
  const json::Value& type = schema["type"];
  Types types = type_named(type.string());
  for (const json::Value& item : type.items())
    types |= type_named(item.string());
  if (types == 0)
    return k_any;
  return schema["nullable"].is_true() ? types | k_null : types;
}

std::vector<std::string> type_names(Types types) {
  std::vector<std::string> names;
  if (types & k_fraction)
    types |= k_integer;
  for (const auto& [name, named] : k_type_names) {
    if ((types & named) == named) {
      names.emplace_back(name);
      types &= ~named;
    }
  }
  return names;
}

} // namespace schema
