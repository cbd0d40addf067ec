#include "schema/compile.hpp"

#include "schema/pattern.hpp"
#include "schema/reference.hpp"
#include "util/text.hpp"
#include "json/number.hpp"

#include <algorithm>
#include <set>

namespace schema {
namespace {

bool is_name_list(const json::Value& value) {
  std::set<std::string_view> seen;
  return value.is_array() &&
         std::all_of(value.items().begin(), value.items().end(), [&](const json::Value& item) {
           return item.is_string() && seen.insert(item.string()).second;
         });
}

bool is_type_list(const json::Value& value) {
  return is_name_list(value) && !value.items().empty() &&
         std::all_of(value.items().begin(), value.items().end(),
                     [](const json::Value& item) { return type_named(item.string()) != 0; });
}

bool holds_name_lists(const json::Value& value, bool or_schemas) {
  return value.is_object() &&
         std::all_of(value.members().begin(), value.members().end(), [&](const json::Member& m) {
           return is_name_list(m.value) || (or_schemas && !m.value.is_array());
         });
}

/// What the value should have been; empty if it has the form.
std::string_view expectation(Form form, const json::Value& value, Draft draft) {
  const auto need = [](bool met, std::string_view what) { return met ? "" : what; };
  const json::Decimal number(value.number_text());
  switch (form) {
  case Form::text:
  case Form::pattern:
  case Form::reference:
    return need(value.is_string(), "a string");
  case Form::flag:
    return need(value.is_bool(), "true or false");
  case Form::number:
    return need(value.is_number(), "a number");
  case Form::positive:
    return need(!number.negative && !number.digits.empty(), "a number above 0");
  case Form::count:
    return need(type_of(value) == k_integer && !number.negative, "an integer of 0 or more");
  case Form::exclusive_bound:
    return expectation(draft == Draft::d4 ? Form::flag : Form::number, value, draft);
  case Form::list:
    return need(value.is_array(), "an array");
  case Form::names:
    return need(is_name_list(value), "an array of distinct strings");
  case Form::name_lists:
    return need(holds_name_lists(value, false), "an object of arrays of distinct strings");
  case Form::dependency_map:
    return need(holds_name_lists(value, true),
                "an object of schemas or arrays of distinct strings");
  case Form::types:
    return need(type_named(value.string()) != 0 || is_type_list(value),
                "null, boolean, integer, number, string, array or object, or an array of these");
  case Form::schema_or_list:
    return need(!value.is_array() || (draft < Draft::d2020 && !value.items().empty()),
                draft < Draft::d2020 ? "a schema or an array of one or more schemas"
                                     : "one schema; draft 2020-12 has prefixItems for tuples");
  case Form::schema_list:
    return need(!value.items().empty(), "an array of one or more schemas");
  case Form::schema_map:
  case Form::pattern_map:
    return need(value.is_object(), "an object of schemas");
  default:
    return {};
  }
}

class Compiler {
public:
  explicit Compiler(const Document& document) : m_document(document) {}

  Compilation run() {
    visit(m_document.root(), "");
    // A reference may lead to a schema that no keyword holds, as in "#/components/schemas/Pet".
    while (!m_targets.empty()) {
      const auto [node, pointer] = std::move(m_targets.back());
      m_targets.pop_back();
      visit(node, pointer);
    }
    return std::move(m_result);
  }

private:
  void visit(Node node, const std::string& pointer) {
    if (!m_visited.insert(node.value).second)
      return;
    const Draft draft = node.resource->draft;
    if (!node.value->is_object() && (!node.value->is_bool() || draft == Draft::d4))
      m_result.faults.push_back({pointer, util::cat("must be a schema, not of type ",
                                                    json::kind_name(node.value->kind()))});
    for (const json::Member& member : node.value->members())
      if (const Keyword* keyword = find_keyword(member.key, draft))
        visit_keyword(node, *keyword, member.value, util::cat(pointer, '/', member.key));
  }

  void visit_keyword(Node node, const Keyword& keyword, const json::Value& value,
                     const std::string& pointer) {
    const std::string_view wanted = expectation(keyword.form, value, node.resource->draft);
    if (!wanted.empty())
      return m_result.faults.push_back({pointer, util::cat("must be ", wanted)});
    if (keyword.name == "$schema" && !draft_named(value.string()))
      m_result.unsupported_draft = value.string();
    if (keyword.form == Form::pattern)
      check_pattern(value.string(), pointer);
    if (keyword.form == Form::reference)
      check_reference(node, value, pointer);
    for (const Subschema& below : subschemas(keyword.form, value)) {
      const std::string place = below.step ? pointer + to_pointer({*below.step}) : pointer;
      if (keyword.form == Form::pattern_map)
        check_pattern(*below.step, place);
      visit(m_document.child(node, *below.value), place);
    }
  }

  void check_pattern(const std::string& source, const std::string& pointer) {
    if (const auto pattern = Pattern::compile(source); !pattern)
      m_result.bad_patterns.push_back({pointer, pattern.error().message});
  }

  void check_reference(Node node, const json::Value& reference, const std::string& pointer) {
    const std::string& text = reference.string();
    const std::string shown = util::abbreviate(text, 200);
    if (const auto target = m_document.resolve(node, reference)) {
      if (closes_a_loop(node, *target))
        m_result.faults.push_back({pointer, "leads only back to itself"});
      m_targets.emplace_back(*target, text.substr(text.find('#') + 1));
    } else if (m_document.is_remote(node, text)) {
      m_result.remote_references.push_back(
          {pointer, util::cat("refers to another document, ", shown)});
    } else {
      m_result.faults.push_back({pointer, util::cat("refers to ", shown, ", which is missing")});
    }
  }

  bool closes_a_loop(Node start, Node target) const {
    constexpr int k_longest_loop = 64;
    std::optional<Node> next = target;
    for (int hops = 0; next && hops < k_longest_loop; ++hops) {
      if (next->value == start.value)
        return true;
      next = m_document.resolve(*next, (*next)["$ref"]);
    }
    return false;
  }

  const Document& m_document;
  Compilation m_result;
  std::set<const json::Value*> m_visited;
  std::vector<std::pair<Node, std::string>> m_targets;
};

} // namespace

Compilation compile(const Document& document) {
  return Compiler(document).run();
}

} // namespace schema
