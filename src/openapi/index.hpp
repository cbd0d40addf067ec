#pragma once

#include "openapi/store.hpp"

#include <vector>

namespace openapi {

/// One file of a bundle, as compact JSON inside a store.
struct Document {
  StoreWriter::Range text;
  /// Why there is no text.
  std::string failure;
  /// The text of each $ref in it.
  std::vector<std::string> references;
};

/// By location.
using Documents = std::map<std::string, Document>;

/// The location of the document that a reference made in the root document leads into.
std::string document_of(std::string_view root, std::string_view reference);

/// Adds to the store what lets a Snapshot find each operation and each reference's target.
void write_index(StoreWriter& store, const Documents& documents, const std::string& root);

} // namespace openapi
