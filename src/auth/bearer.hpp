#pragma once

#include "auth/site.hpp"

namespace auth {

/// Supplies the stored token for a site, and renews it without a person: by its refresh token or
/// by client credentials. Where a person is needed it fails with auth_required.
///
/// It keeps to the login that it began with, so that one session never speaks for two people.
class Bearer final : public http::Authenticator {
public:
  explicit Bearer(Site site);

  io::Task<Result<std::string>> authorization() override;
  io::Task<Result<void>> challenged(const http::Response& response, std::string sent,
                                    bool may_retry) override;
  bool follow_login() override;

private:
  /// The record, without tokens if they belong to another login.
  Result<Record> load() const;
  bool can_renew(const Record& record) const;
  /// Replaces the access token `stale`, unless someone else already has. Gives the new one.
  io::Task<Result<std::string>> renew(std::string stale, std::optional<Challenge> challenge);
  io::Task<Result<void>> remember(Challenge challenge);
  Error login_needed(const http::Response& response, const Challenge& challenge,
                     bool had_token) const;

  Site m_site;
  Store m_store;
  std::string m_login;
  /// A machine client has found no metadata, and waits for the server to say where it is.
  bool m_awaits_challenge = false;
};

/// Runs the loop until no refresh is under way. Once a refresh token has been sent, its successor
/// exists only in the answer, so a refresh outlives whoever asked for it, and main() waits here.
void finish_refreshes();

} // namespace auth
