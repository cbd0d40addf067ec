#pragma once

#include "schema/document.hpp"

namespace schema {

/// The schemas that govern one value, not yet looked into. An empty term allows anything.
struct Term {
  std::optional<Node> node;
  std::vector<Term> all_of;
  std::vector<Term> any_of;

  bool is_empty() const { return !node && all_of.empty() && any_of.empty(); }
};

struct Property {
  std::string_view name;
  Term term;
  bool required = false;
};

/// What a value may look like, seen through `$ref`, `allOf`, unions and type arrays. A shape is one
/// level deep, so recursive schemas cost nothing, and may allow more than validation does.
/// It points into the document's JSON.
struct Shape {
  Types types = k_any;
  /// The values named by `enum` and `const`.
  std::vector<const json::Value*> choices;
  /// Those of `types` that are not limited to `choices`.
  Types free_types = k_any;

  /// In the schema's order. Across a union: those of every alternative, required if all agree.
  std::vector<Property> properties;
  /// For members with other names; empty unless the schema mentions them.
  Term other_members;
  /// Whether members with other names are ruled out.
  bool closed = false;

  /// For the first items, by position, and for the rest.
  std::vector<Term> tuple;
  Term items;

  /// The schemas that contributed, nearest first.
  std::vector<const json::Value*> sources;

  /// The nearest value of a keyword such as `description` or `default`; null if there is none.
  const json::Value* annotation(std::string_view keyword) const;
  const Term& item(size_t index) const { return index < tuple.size() ? tuple[index] : items; }
};

Shape shape_of(const Document& document, const Term& term);

/// The shape of the document's root.
Shape shape_of(const Document& document);

} // namespace schema
