#pragma once

#include "check/report.hpp"
#include "util/result.hpp"

namespace check {

/// The text of a baseline file. It is the same for the same tools, in whatever order the server
/// lists them and their keys.
std::string write_baseline(const json::Value& tools);

/// The tools in such a file.
Result<json::Value> read_baseline(std::string_view text);

/// Adds a finding for each difference between a baseline's tools and the server's.
void compare_with_baseline(const json::Value& baseline, const json::Value& tools,
                           Findings& findings);

} // namespace check
