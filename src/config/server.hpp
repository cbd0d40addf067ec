#pragma once

#include "config/file.hpp"
#include "config/policy.hpp"
#include "mcp/transport.hpp"

namespace config {

/// An entry that has been checked and expanded.
struct Server {
  Entry entry;
  /// The entry's members with their variables expanded, less the policy.
  json::Value resolved;

  mcp::TransportKind transport = mcp::TransportKind::stdio;
  /// The program, then its arguments.
  std::vector<std::string> command;
  /// Variables to set, as an object of strings.
  json::Value env;
  bool inherit_env = true;
  /// Absolute.
  std::string directory;

  std::string url;
  http::Headers headers;
  std::string ca_file;

  std::optional<Millis> timeout;
  /// As `roots/list` returns them; null if the entry has none.
  json::Value roots;
  Policy policy;
  std::vector<std::string> warnings;

  const std::string& name() const { return entry.name; }
  bool is_stdio() const { return transport == mcp::TransportKind::stdio; }
};

/// Registers the entry's secrets for redaction. An error names the file, line and field. Without
/// `strict_env` an unset variable is empty and earns a warning.
Result<Server> resolve(Entry entry, bool strict_env);

/// The ids of the ${input:ID} that the entry uses.
std::vector<std::string> inputs_of(const Entry& entry);

} // namespace config
