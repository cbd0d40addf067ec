#pragma once

// Scenario files: several checks of one server, each with an outcome to expect.

#include "check/check.hpp"

namespace check {

struct Scenario {
  std::string name;
  Options options;
  std::optional<Severity> expected_result;
  std::optional<int> expected_status;
};

/// Reads the YAML text of `file`. Each scenario starts from `defaults`, and the variables in its
/// headers are expanded and registered as secrets. An error names the file and the line.
Result<std::vector<Scenario>> read_scenarios(std::string_view text, const std::string& file,
                                             const Options& defaults);

/// Runs the scenarios one after the other.
io::Task<SuiteReport> run_scenarios(std::vector<Scenario> scenarios, std::string file);

/// A server to start with this process's environment, whose secrets are registered.
Result<mcp::Endpoint> stdio_endpoint(std::vector<std::string> command,
                                     const std::string& directory);

} // namespace check
