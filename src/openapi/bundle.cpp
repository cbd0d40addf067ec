#include "openapi/bundle.hpp"

#include "openapi/snapshot.hpp"
#include "util/text.hpp"
#include "util/unicode.hpp"
#include "json/parse.hpp"
#include "json/write.hpp"
#include "json/yaml.hpp"

#include <unordered_set>

namespace openapi {
namespace {

constexpr size_t k_max_files = 10000;

Result<std::string> to_json(std::string_view text) {
  const json::YamlOptions options{.max_size = k_max_document_size, .allow_repeated_keys = true};
  const std::string_view start = util::trim(util::without_bom(text));
  if (!start.starts_with('{') && !start.starts_with("//") && !start.starts_with("/*"))
    return json::yaml_to_json(text, options);
  return json::compact(text, json::Syntax::edited);
}

/// The string literal of each $ref in compact JSON.
std::vector<std::string_view> find_references(std::string_view json) {
  constexpr std::string_view k_start = R"($ref":")"; // The dollar sign is rare, so quick to find.
  std::vector<std::string_view> literals;
  for (size_t at = 0; (at = json.find(k_start, at)) != std::string_view::npos;) {
    const bool is_whole_key = json[at - 1] == '"';
    const size_t start = at + k_start.size() - 1;
    for (at = start + 1; at < json.size() && json[at] != '"';)
      at += json[at] == '\\' ? 2 : 1;
    if (is_whole_key)
      literals.push_back(json.substr(start, at + 1 - start));
  }
  return literals;
}

/// The text with each reference in its one spelling: a fragment into the root, else absolute.
std::string rebase_references(std::string json, std::string_view location, std::string_view root) {
  std::string out;
  const char* copied = json.data();
  for (const std::string_view literal : find_references(json)) {
    if (location == root && literal.starts_with("\"#"))
      continue;
    std::string reference = json::unquote(literal);
    const std::string document = document_of(location, reference);
    reference.replace(0, reference.find('#'), document == root ? "" : document);
    out.append(copied, literal.data()).append(json::quote(reference));
    copied = literal.data() + literal.size();
  }
  if (!out.empty())
    json.replace(0, copied - json.data(), out);
  return json;
}

Result<void> check_version(const json::Fields& root) {
  const std::string_view key = root.has("openapi") ? "openapi" : "swagger";
  if (!root.has(key))
    return fail(Code::invalid_openapi, R"(it has no "openapi" or "swagger" field)");
  const std::string version = util::replace_all(root[key], "\"", "");
  if (version.substr(0, version.find('.')) != (key == "openapi" ? "3" : "2"))
    return fail(Code::invalid_openapi,
                util::cat("it has \"", key, "\": ", util::abbreviate(root[key], 20),
                          "; OpenAPI 3 and Swagger 2.0 are supported"));
  if (root.has("paths") && !root["paths"].starts_with('{') && root["paths"] != "null")
    return fail(Code::invalid_openapi, R"(its "paths" is not an object)");
  return ok();
}

} // namespace

Result<Bundle> Bundle::open(std::string location, std::string_view text) {
  if (util::trim(text).starts_with('<'))
    return fail(Code::invalid_openapi, "it is HTML or XML, not JSON or YAML");
  LET(std::string json, to_json(text));
  TRY(check_version(json::Fields(json)));
  Bundle bundle;
  bundle.m_root = std::move(location);
  TRY(bundle.keep(bundle.m_root, std::move(json)));
  return bundle;
}

Result<void> Bundle::add(const std::string& location, const Result<std::string>& text) {
  auto json = text ? to_json(*text) : text;
  if (json)
    return keep(location, std::move(*json));
  if (json.error().code == Code::limit_exceeded)
    return fail(Code::limit_exceeded, util::cat(location, ": ", json.error().message));
  m_documents[location].failure = json.error().message;
  return ok();
}

Result<void> Bundle::keep(const std::string& location, std::string json) {
  json = rebase_references(std::move(json), location, m_root);
  m_size += json.size();
  if (m_size > k_max_document_size)
    return fail(Code::limit_exceeded, util::cat("over ", k_max_document_size >> 20, " MiB in all"));
  Document& document = m_documents[location];
  document.text = m_store.append(json);
  std::unordered_set<std::string_view> seen;
  for (const std::string_view literal : find_references(json)) {
    if (!seen.insert(literal).second)
      continue;
    std::string other =
        document_of(m_root, document.references.emplace_back(json::unquote(literal)));
    if (m_documents.try_emplace(other).second)
      m_wanted.push_back(std::move(other));
  }
  if (m_documents.size() > k_max_files)
    return fail(Code::limit_exceeded, util::cat("it refers to over ", k_max_files, " files"));
  return ok();
}

std::string Bundle::finish(std::string_view first_server) {
  write_index(m_store, m_documents, m_root);
  m_store.set(std::string(keys::k_location), m_store.append(m_root));
  m_store.set(std::string(keys::k_first_server), m_store.append(first_server));
  return m_store.finish();
}

} // namespace openapi
