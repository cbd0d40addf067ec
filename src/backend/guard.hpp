#pragma once

#include "backend/backend.hpp"
#include "config/policy.hpp"

namespace backend {

/// Applies a policy: denied tools and resources are neither listed nor reachable. Also words
/// tool_not_found, since only here is it known which names may be suggested.
BackendPtr with_policy(BackendPtr inner, std::string server_name, config::Policy policy);

} // namespace backend
