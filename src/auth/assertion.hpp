#pragma once

#include "auth/settings.hpp"

namespace auth {

/// A short-lived JWT, signed with the configured key, by which the client proves itself to
/// `issuer` (RFC 7523).
Result<std::string> client_assertion(const Settings& settings, const std::string& issuer);

} // namespace auth
