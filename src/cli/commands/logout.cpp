#include "auth/login.hpp"
#include "backend/catalog.hpp"
#include "backend/endpoint.hpp"
#include "cli/context.hpp"
#include "cli/login_state.hpp"
#include "util/text.hpp"

namespace cli {

const Command& logout_command();

namespace {

Outcome run(Context& context, Arguments arguments) {
  CO_LET(const config::Server server,
         co_await server_with_login(context, logout_command(), arguments.words));
  backend::Catalog(config::identify(server).full).remove();
  const auth::Site site = backend::site_of(server);
  CO_LET(const auth::Logout logout, co_await auth::log_out(site));
  if (!logout.revoked)
    context.output.log(Level::warn, "The tokens are forgotten here, but could not be revoked: " +
                                        logout.revoked.error().message);
  const std::string name = shown_name(server);
  announce(context,
           util::cat(logout.was_logged_in ? "Logged out of " : "Not logged in to ", name, '\n'),
           json::Object{{"ok", true}, {"server", name}, {"wasLoggedIn", logout.was_logged_in}});
  co_return 0;
}

} // namespace

const Command& logout_command() {
  static constexpr Command k_command{.name = "logout",
                                     .rank = 62,
                                     .summary = "Revoke and forget a server's login",
                                     .usage = "[SERVER]",
                                     .examples = "mcp-cli logout docs",
                                     .run = run};
  return k_command;
}

} // namespace cli
