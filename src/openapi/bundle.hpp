#pragma once

#include "openapi/index.hpp"

namespace openapi {

/// The most that a document and its files may hold, also once YAML aliases are expanded.
inline constexpr size_t k_max_document_size = size_t{256} << 20;

/// Gathers a document and the files it refers to, and makes a snapshot of them. The caller reads
/// the files: it hands each location that wanted() names to add().
class Bundle {
public:
  /// Locations are URLs, of the file scheme for local files.
  /// Fails unless the text is OpenAPI 3 or Swagger 2, in JSON or YAML.
  static Result<Bundle> open(std::string location, std::string_view text);

  /// The locations that have been referred to since the last call.
  std::vector<std::string> wanted() { return std::exchange(m_wanted, {}); }

  /// A file that cannot be read or parsed only spoils what refers to it. Fails at a limit.
  Result<void> add(const std::string& location, const Result<std::string>& text);

  /// The bytes for Snapshot::open().
  std::string finish(std::string_view first_server = {});

private:
  Result<void> keep(const std::string& location, std::string json);

  std::string m_root;
  StoreWriter m_store;
  Documents m_documents;
  std::vector<std::string> m_wanted;
  size_t m_size = 0;
};

} // namespace openapi
