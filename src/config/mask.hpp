#pragma once

#include "config/file.hpp"

namespace config {

/// An entry as written, fit to be shown. References to variables stay; the values of `env` and
/// `headers`, and whatever else may be a credential, are masked.
json::Value masked(const json::Value& entry);

/// The command line, URL or document of a masked entry.
std::string location(const json::Value& masked_entry);

} // namespace config
