#pragma once

// YAML 1.2 (core schema) as JSON. Numbers keep their digits; `yes`, `no`, dates, `.inf` and `.nan`
// are strings, as are all keys. Aliases and merge keys (`<<`) are expanded.

#include "util/result.hpp"
#include "json/value.hpp"

#include <map>

namespace json {

/// The 1-based line of each key and list item, by JSON Pointer: "/checks/0/name". What an alias
/// brings in has no entry of its own.
using YamlLines = std::map<std::string, size_t, std::less<>>;

struct YamlOptions {
  /// The most bytes of JSON that the text may stand for, once aliases are expanded.
  size_t max_size = size_t{16} << 20;
  /// Lets the last of repeated keys count, as in JSON, instead of refusing them.
  bool allow_repeated_keys = false;
  /// Filled in if given.
  YamlLines* lines = nullptr;
};

/// Reads one document; text without any is null. Fails with invalid_yaml or limit_exceeded, and a
/// message that starts like "line 3, column 7: ".
Result<Value> parse_yaml(std::string_view text, const YamlOptions& options = {});

/// Like parse_yaml(), giving compact JSON text without building the value.
Result<std::string> yaml_to_json(std::string_view text, const YamlOptions& options = {});

/// The line of a pointer, or else of the nearest thing around it; 1 if there is none.
size_t line_of(const YamlLines& lines, std::string_view pointer);

} // namespace json
