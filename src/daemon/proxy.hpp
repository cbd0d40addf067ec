#pragma once

#include "backend/backend.hpp"
#include "config/identity.hpp"

namespace daemons {

/// A backend that goes through the server's daemon, starting it if need be. If none is up within
/// five seconds it connects directly. `server` must outlive it.
backend::BackendPtr pooled(const config::Server& server, config::Identity identity);

/// A backend that goes through the daemon started with `--daemon`, or fails.
backend::BackendPtr attached(const config::Server& server);

} // namespace daemons
