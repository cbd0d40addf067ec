#pragma once

// A report in each of its forms. What a server wrote stays text in all of them.

#include "check/report.hpp"

namespace check {

/// The report of `schemaVersion` "1". `environment` is "cli", "browser" or "github-actions".
json::Value to_json(const Report& report, std::string_view environment);

std::string to_markdown(const Report& report);

} // namespace check
