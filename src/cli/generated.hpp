#pragma once

#include "cli/context.hpp"

namespace cli {

/// `mcp-cli SERVER -h` and `mcp-cli SERVER TOOL [flags]`. `words` are those after SERVER, unparsed.
Outcome run_generated(Context& context, std::string server, std::vector<std::string> words);

} // namespace cli
