#pragma once

#include "json/value.hpp"

namespace schema {

/// Resolves a reference without a fragment against a base, as RFC 3986 section 5.2 does. These
/// URIs are only names: any scheme will do, and so will an empty base.
std::string resolve_uri(std::string_view base, std::string_view reference);

/// The keys and indexes of a JSON Pointer such as "/$defs/a~1b".
std::vector<std::string> pointer_steps(std::string_view pointer);
std::string to_pointer(const std::vector<std::string>& steps);

/// An object's member or an array's item; null if there is none.
const json::Value* step_into(const json::Value& value, std::string_view step);

} // namespace schema
