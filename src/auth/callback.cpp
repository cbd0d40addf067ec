#include "auth/callback.hpp"

#include "auth/encoding.hpp"
#include "http/url.hpp"
#include "util/text.hpp"

namespace auth {
namespace {

http::Reply page(int status, std::string text) {
  http::Reply reply{.status = status, .type = "text/plain; charset=utf-8", .body = std::move(text)};
  reply.headers.add("Cache-Control", "no-store");
  return reply;
}

std::string listening_address(const http::Url& url) {
  if (url.host == "[::1]")
    return "::1";
  return url.host.starts_with("127.") ? url.host : "127.0.0.1";
}

} // namespace

Result<std::unique_ptr<Callback>> Callback::open(const std::string& redirect_uri) {
  auto callback = std::make_unique<Callback>();
  callback->m_state = random_token();
  callback->m_redirect_uri = redirect_uri;
  http::Url url;
  if (!redirect_uri.empty()) {
    LET(url, http::Url::parse(redirect_uri));
    if (url.is_https() || !url.is_loopback())
      return callback;
  }
  auto listener = io::Listener::tcp(listening_address(url), url.port);
  if (!listener)
    return fail(Code::auth_failed, "Cannot listen for the browser's return",
                listener.error().message,
                R"(Free the port, or change "redirectUri" in the entry's "oauth" block)");
  if (redirect_uri.empty())
    callback->m_redirect_uri = util::cat("http://127.0.0.1:", (*listener)->port(), "/callback");
  callback->m_server = std::make_unique<http::Server>(
      std::move(*listener),
      [self = callback.get()](http::Incoming request) { return self->answer(std::move(request)); });
  return callback;
}

io::Task<http::Reply> Callback::answer(http::Incoming request) {
  json::Value parameters = decode_form(request.query);
  if (parameters["state"].string() != m_state || !m_received.is_null())
    co_return page(400, "This is not the answer that mcp-cli is waiting for.\n");
  m_received = std::move(parameters);
  m_arrived.notify();
  co_return page(200, "mcp-cli has the answer. Close this page and return to the terminal.\n");
}

io::Task<Result<json::Value>> Callback::receive() {
  while (m_received.is_null())
    co_await m_arrived.wait();
  co_await m_server->stop();
  co_return m_received;
}

Result<json::Value> Callback::read_pasted(std::string_view address) const {
  address = util::trim(address.substr(0, address.find('#')));
  json::Value parameters = decode_form(address.substr(address.find('?') + 1));
  if (parameters["state"].string() != m_state)
    return fail(Code::auth_failed, "The pasted address is not the answer to this login",
                R"(Its "state" is missing or different)",
                "Log in again, and paste the whole address that starts with " + m_redirect_uri);
  return parameters;
}

} // namespace auth
