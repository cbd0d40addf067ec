#pragma once

#include "auth/discovery.hpp"

namespace auth {

/// Identifies us to the provider: as the configured client, else by the configured metadata URL,
/// else by registering. `previous` is what the record holds; configured credentials that were used
/// with one issuer are not shown to another.
io::Task<Result<Registration>> register_client(const Site& site, const Provider& provider,
                                               const Registration& previous,
                                               std::string redirect_uri, std::string scope);

} // namespace auth
