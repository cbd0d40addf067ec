#pragma once

#include "auth/site.hpp"

namespace auth {

struct Grant {
  Tokens tokens;
  /// As for Record.
  std::string user;
};

/// Asks the token endpoint; `form` names the grant. The error is auth_required if the issuer has
/// definitely rejected the grant or the client, so that asking again is pointless.
io::Task<Result<Grant>> request_tokens(const Site& site, const Registration& client,
                                       json::Value form);

/// Tells the issuer to withdraw the record's tokens (RFC 7009), if it has an endpoint for that.
io::Task<Result<void>> revoke(const Site& site, const Record& record);

} // namespace auth
