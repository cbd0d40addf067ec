#pragma once

#include "schema/keywords.hpp"

#include <functional>
#include <map>

namespace schema {

/// A schema with a URI of its own, against which the references inside it resolve.
struct Resource {
  std::string uri;
  const json::Value* root = nullptr;
  Draft draft = Draft::d2020;
  /// False under a meta-schema that leaves out the validation vocabulary.
  bool asserts = true;
  std::map<std::string, const json::Value*, std::less<>> anchors;
};

/// A schema in its place in a Document.
struct Node {
  const json::Value* value;
  const Resource* resource;

  const json::Value& operator[](std::string_view keyword) const { return (*value)[keyword]; }
  /// Up to draft 7, the keywords beside a `$ref` do not count.
  bool is_bare_reference() const {
    return resource->draft <= Draft::d7 && (*value)["$ref"].is_string();
  }
};

struct Options {
  /// Applies where `$schema` is absent or unknown.
  Draft draft = Draft::d2020;
  /// Supplies other documents by URI, or null. Nothing is ever fetched.
  std::function<const json::Value*(const std::string& uri)> library;
};

/// A JSON Schema and its references. Making one costs nothing: a reference is resolved when it is
/// first followed. Any value will do; compile() tells whether it is a sound schema.
class Document {
public:
  /// `root` must outlive the document.
  explicit Document(const json::Value& root, Options options = {});
  Document(json::Value&&, Options = {}) = delete;
  Document(const Document&) = delete;

  Node root() const { return m_root; }

  /// The node of a schema that lies within `parent`.
  Node child(Node parent, const json::Value& value) const;

  /// Where a `$ref` value in `from` leads; nothing if that is missing or in another document.
  std::optional<Node> resolve(Node from, const json::Value& reference) const;

  /// Whether a reference points out of this document.
  bool is_remote(Node from, std::string_view reference) const;

  /// The schema in `resource` that has this anchor.
  std::optional<Node> anchor(const Resource& resource, std::string_view name) const;

private:
  Resource& add_resource(std::string uri, const json::Value& root, Draft draft) const;
  const Resource* find_resource(Node from, std::string_view reference) const;
  std::optional<Node> locate(Node from, std::string_view reference) const;
  void ensure_index() const;
  void index(const json::Value& value, Resource* resource) const;

  Options m_options;
  mutable std::map<const json::Value*, Resource> m_resources;
  mutable std::map<std::string, const Resource*> m_by_uri;
  mutable std::map<const json::Value*, std::optional<Node>> m_resolved;
  mutable bool m_indexed = false;
  Node m_root;
};

} // namespace schema
