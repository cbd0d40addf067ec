#include "auth/discovery.hpp"

#include "util/text.hpp"
#include "json/write.hpp"

#include <algorithm>

namespace auth {
namespace {

using json::Value;
using Places = std::vector<std::string>;

std::string without_slash(std::string_view text) {
  return std::string(text.substr(0, text.size() - text.ends_with('/')));
}

/// The first document that has the member `key`; null if there is none. Servers say "not here"
/// with all sorts of statuses and pages, but an outage must not be taken for that.
io::Task<Result<Value>> first_document(const Site& site, Places places, std::string key) {
  Result<Value> nothing = Value();
  places.erase(std::unique(places.begin(), places.end()), places.end());
  for (const std::string& place : places) {
    const Message message{.url = place};
    auto answer = co_await exchange(site, message);
    if (answer && !answer->failure && answer->body.find(key))
      co_return std::move(answer->body);
    const Error error = answer ? answer->failure.value_or(Error()) : answer.error();
    if (nothing && (!answer || error.transient))
      nothing = fail(error);
  }
  co_return std::move(nothing);
}

Places resource_places(const http::Url& server, const std::string& announced) {
  const std::string root = server.origin() + "/.well-known/oauth-protected-resource";
  Places places = {root + without_slash(server.path), root};
  if (server.path.ends_with('/') && server.path != "/")
    places.insert(places.begin(), root + server.path);
  if (!announced.empty())
    places.insert(places.begin(), announced);
  return places;
}

Places issuer_places(const http::Url& issuer) {
  const std::string origin = issuer.origin();
  const std::string path = without_slash(issuer.path);
  return {util::cat(origin, "/.well-known/oauth-authorization-server", path),
          util::cat(origin, "/.well-known/openid-configuration", path),
          util::cat(origin, path, "/.well-known/openid-configuration")};
}

Result<std::string> choose_resource(const Settings& settings, const http::Url& server,
                                    const Value& document) {
  if (!settings.resource.empty())
    return settings.resource;
  if (document.is_null())
    return server.origin() + (server.path == "/" ? "" : server.path);
  const std::string& named = document["resource"].string();
  if (const auto url = http::Url::parse(named); url && covers(*url, server))
    return named;
  return fail(Code::auth_failed, "The server's OAuth metadata is for another resource",
              util::cat("It names ", json::quote(named), ", which does not cover ", server.origin(),
                        server.path),
              R"(If that is the same server, set "resource" in the entry's "oauth" block)");
}

Result<std::string> choose_issuer(const Settings& settings, const http::Url& server,
                                  const Value& document) {
  Places named;
  for (const Value& item : document["authorization_servers"].items())
    named.push_back(item.string());
  if (settings.issuer.empty())
    return named.empty() ? server.origin() : named.front();
  const auto is_configured = [&](const std::string& issuer) {
    return without_slash(issuer) == without_slash(settings.issuer);
  };
  if (named.empty() || std::any_of(named.begin(), named.end(), is_configured))
    return settings.issuer;
  return fail(Code::auth_failed, "The server does not use the configured issuer " + settings.issuer,
              "It names " + util::sample(named));
}

Value default_metadata(const std::string& origin) {
  return json::Object{{"issuer", origin},
                      {"authorization_endpoint", origin + "/authorize"},
                      {"token_endpoint", origin + "/token"},
                      {"registration_endpoint", origin + "/register"},
                      {"code_challenge_methods_supported", json::Array{"S256"}}};
}

/// `is_guess`: nobody named the issuer, so there is no telling whether it ends in a slash.
Result<void> check_issuer(const std::string& claimed, const std::string& issuer, bool is_guess) {
  const bool differs_by_slash = without_slash(claimed) == without_slash(issuer);
  if (claimed == issuer || (is_guess && differs_by_slash))
    return ok();
  return fail(Code::auth_failed, "The authorization server's metadata names another issuer",
              util::cat("Expected ", json::quote(issuer), ", found ", json::quote(claimed)),
              differs_by_slash ? util::cat(R"(Set "issuer": )", json::quote(claimed),
                                           R"( in the entry's "oauth" block)")
                               : "");
}

} // namespace

bool Provider::lists(std::string_view key, std::string_view item) const {
  const json::Array& items = metadata[key].items();
  return std::any_of(items.begin(), items.end(),
                     [&](const Value& value) { return value.string() == item; });
}

io::Task<Result<Provider>> discover(const Site& site, std::string metadata_url,
                                    Unpublished unpublished) {
  CO_LET(const http::Url server, checked_endpoint(site, site.url));
  const Places places = resource_places(server, metadata_url);
  CO_LET(const Value document, co_await first_document(site, places, "resource"));
  const bool is_guess =
      site.settings.issuer.empty() && document["authorization_servers"].items().empty();
  if (is_guess && unpublished == Unpublished::give_up)
    co_return fail(Code::not_found, "The server publishes no OAuth metadata");

  Provider provider;
  CO_LET(provider.resource, choose_resource(site.settings, server, document));
  for (const Value& scope : document["scopes_supported"].items())
    provider.scope = join_scopes(provider.scope, scope.string());
  CO_LET(const std::string issuer, choose_issuer(site.settings, server, document));
  CO_LET(const http::Url issuer_url, checked_endpoint(site, issuer));
  const Places locations = issuer_places(issuer_url);
  CO_LET(provider.metadata, co_await first_document(site, locations, "token_endpoint"));
  if (provider.metadata.is_null() && is_guess && unpublished == Unpublished::assume_defaults)
    provider.metadata = default_metadata(issuer);
  if (provider.metadata.is_null())
    co_return fail(Code::auth_failed,
                   is_guess ? "The server offers no OAuth login"
                            : "The authorization server publishes no metadata",
                   "Nothing usable is at " + locations.front(),
                   is_guess ? R"(If it takes an API key, put that in the entry's "headers")" : "");
  CO_TRY(check_issuer(provider.text("issuer"), issuer, is_guess));
  CO_TRY(checked_endpoint(site, provider.text("token_endpoint")));
  co_return std::move(provider);
}

bool covers(const http::Url& resource, const http::Url& server) {
  return resource.origin() == server.origin() &&
         (server.path + '/').starts_with(without_slash(resource.path) + '/');
}

} // namespace auth
