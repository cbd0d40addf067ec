#include "schema/document.hpp"

#include "schema/reference.hpp"
#include "util/encoding.hpp"

#include <algorithm>
#include <utility>

namespace schema {
namespace {

std::string_view without_fragment(std::string_view uri) {
  return uri.substr(0, uri.find('#'));
}

std::string_view fragment(std::string_view uri) {
  return uri.substr(std::min(without_fragment(uri).size() + 1, uri.size()));
}

std::string_view identifier(const json::Value& schema, Draft draft) {
  const std::string& id = schema[draft == Draft::d4 ? "id" : "$id"].string();
  if (id.empty() || (draft <= Draft::d7 && schema.find("$ref")))
    return {};
  return id;
}

bool has_validation_vocabulary(const json::Value& meta_schema) {
  const json::Object& listed = meta_schema["$vocabulary"].members();
  return listed.empty() || std::any_of(listed.begin(), listed.end(), [](const json::Member& m) {
           return m.key.ends_with("/vocab/validation");
         });
}

} // namespace

Document::Document(const json::Value& root, Options options)
    : m_options(std::move(options)), m_root{&root, &add_resource("", root, m_options.draft)} {}

/// `uri` is where the schema was found; its own identifier is relative to that.
Resource& Document::add_resource(std::string uri, const json::Value& root, Draft draft) const {
  Resource& resource = m_resources[&root];
  resource.root = &root;
  const std::string& dialect = root["$schema"].string();
  resource.draft = draft_named(dialect).value_or(draft);
  if (const json::Value* meta_schema = m_options.library ? m_options.library(dialect) : nullptr) {
    resource.draft = draft_named((*meta_schema)["$schema"].string()).value_or(resource.draft);
    resource.asserts = has_validation_vocabulary(*meta_schema);
  }
  resource.uri = resolve_uri(uri, without_fragment(identifier(root, resource.draft)));
  m_by_uri.emplace(resource.uri, &resource);
  return resource;
}

void Document::ensure_index() const {
  if (!std::exchange(m_indexed, true))
    index(*m_root.value, &m_resources[m_root.value]);
}

/// Records the identifiers and anchors in a schema and below it.
void Document::index(const json::Value& value, Resource* resource) const {
  const std::string_view id = identifier(value, resource->draft);
  if (&value != resource->root && !without_fragment(id).empty())
    resource = &add_resource(resource->uri, value, resource->draft);
  if (!fragment(id).empty())
    resource->anchors.emplace(fragment(id), &value);
  for (const json::Member& member : value.members()) {
    const Keyword* keyword = find_keyword(member.key, resource->draft);
    if (!keyword)
      continue;
    if (member.key == "$anchor" || member.key == "$dynamicAnchor")
      resource->anchors.emplace(member.value.string(), &value);
    for (const Subschema& below : subschemas(keyword->form, member.value))
      index(*below.value, resource);
  }
}

Node Document::child(Node parent, const json::Value& value) const {
  if (identifier(value, parent.resource->draft).empty())
    return {&value, parent.resource};
  ensure_index();
  const auto found = m_resources.find(&value);
  return {&value, found == m_resources.end() ? parent.resource : &found->second};
}

const Resource* Document::find_resource(Node from, std::string_view reference) const {
  const std::string uri = resolve_uri(from.resource->uri, without_fragment(reference));
  if (uri == from.resource->uri)
    return from.resource;
  ensure_index();
  if (const auto known = m_by_uri.find(uri); known != m_by_uri.end())
    return known->second;
  const json::Value* other = m_options.library ? m_options.library(uri) : nullptr;
  if (!other)
    return nullptr;
  Resource& resource = add_resource(uri, *other, from.resource->draft);
  m_by_uri.emplace(uri, &resource);
  index(*other, &resource);
  return &resource;
}

std::optional<Node> Document::anchor(const Resource& resource, std::string_view name) const {
  ensure_index();
  const auto found = resource.anchors.find(name);
  if (found == resource.anchors.end())
    return std::nullopt;
  return Node{found->second, &resource};
}

std::optional<Node> Document::locate(Node from, std::string_view reference) const {
  const Resource* resource = find_resource(from, reference);
  if (!resource)
    return std::nullopt;
  const std::string place = util::percent_decode(fragment(reference));
  if (!place.empty() && place.front() != '/')
    return anchor(*resource, place);
  Node node{resource->root, resource};
  for (const std::string& step : pointer_steps(place)) {
    const json::Value* next = step_into(*node.value, step);
    if (!next)
      return std::nullopt;
    node = child(node, *next);
  }
  return node;
}

std::optional<Node> Document::resolve(Node from, const json::Value& reference) const {
  if (!reference.is_string())
    return std::nullopt;
  const auto [entry, is_new] = m_resolved.try_emplace(&reference);
  if (is_new)
    entry->second = locate(from, reference.string());
  return entry->second;
}

bool Document::is_remote(Node from, std::string_view reference) const {
  return find_resource(from, reference) == nullptr;
}

} // namespace schema
