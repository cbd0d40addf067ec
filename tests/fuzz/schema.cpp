// The first line is a value, and the rest a JSON Schema.

#include "schema/compile.hpp"
#include "schema/shape.hpp"
#include "schema/validate.hpp"
#include "support.hpp"
#include "json/parse.hpp"

namespace {

/// Nothing where a limit was reached.
std::optional<bool> accepts(const schema::Document& document, const json::Value& value) {
  const auto violations = schema::validate(document, value);
  if (!violations) {
    REQUIRE(violations.error().code == Code::limit_exceeded);
    return std::nullopt;
  }
  REQUIRE(violations->size() <= 20);
  for (const schema::Violation& violation : *violations)
    REQUIRE(!violation.rule.empty() && !violation.message.empty());
  return violations->empty();
}

bool agree(std::optional<bool> a, std::optional<bool> b) {
  return !a || !b || a == b;
}

} // namespace

FUZZ_TARGET(input) {
  const auto value = json::parse(take_line(input));
  const auto root = json::parse(input);
  if (!value || !root)
    return;
  const schema::Document document(*root);
  const auto verdict = accepts(document, *value);

  // The verdict does not depend on what was resolved before.
  const schema::Document compiled(*root);
  const schema::Compilation compilation = schema::compile(compiled);
  for (const schema::Finding& fault : compilation.faults)
    REQUIRE(!fault.message.empty() && (fault.pointer.empty() || fault.pointer.front() == '/'));
  const schema::Shape shape = schema::shape_of(compiled);
  for (const schema::Property& property : shape.properties)
    schema::shape_of(compiled, property.term);
  REQUIRE(agree(verdict, accepts(compiled, *value)));
  if (!compilation.is_sound() || !compilation.bad_patterns.empty() || !verdict)
    return;

  // A shape allows whatever is valid.
  if (*verdict && value->is_object())
    for (const schema::Property& property : shape.properties)
      REQUIRE(!property.required || value->find(property.name));

  // Without references, a schema means the same inside another.
  if (util::contains(json::write(*root), "$"))
    return;
  const json::Value negated = json::Object{{"not", *root}};
  REQUIRE(agree(!*verdict, accepts(schema::Document(negated), *value)));
  const json::Value listed = json::Object{{"items", *root}};
  REQUIRE(agree(verdict, accepts(schema::Document(listed), json::Array{*value})));
}
