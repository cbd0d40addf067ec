#pragma once

#include <string>
#include <vector>

namespace cli {

/// Runs one command line and returns its exit code.
int run(const std::vector<std::string>& words);

} // namespace cli
