#pragma once

#include "config/identity.hpp"

namespace backend {

/// How to reach a configured MCP server.
mcp::Endpoint endpoint_of(const config::Server& server, const config::Identity& identity);

} // namespace backend
