#include "backend/guard.hpp"

#include "backend/tool_list.hpp"
#include "http/sse.hpp"
#include "util/text.hpp"

namespace backend {
namespace {

bool names_tool(Op op) {
  return op == Op::find_tool || op == Op::call_tool || op == Op::preview_call;
}

class Guard final : public Backend {
public:
  Guard(BackendPtr inner, std::string server, config::Policy policy)
      : m_inner(std::move(inner)), m_server(std::move(server)), m_policy(std::move(policy)) {}

  io::Task<Result<Reply>> perform(const Request& request, mcp::Caller& caller) override {
    CO_TRY(admit(request));
    auto reply = co_await m_inner->perform(request, caller);
    if (!reply && reply.error().code == Code::tool_not_found && names_tool(request.op))
      co_return fail(co_await unknown_tool(request, caller));
    // The limit on a service's response was applied to its own bytes, not to the result around
    // them.
    if (reply && reply->http_status == 0)
      CO_TRY(screen(request.op, reply->json));
    co_return std::move(reply);
  }

  io::Task<void> close() override { return m_inner->close(); }

private:
  std::string info_command() const { return "mcp-cli info " + util::shell_quote(m_server); }

  Result<void> admit(const Request& request) const {
    if (names_tool(request.op) && !m_policy.allows_tool(request.name))
      return fail(
          Code::tool_disabled,
          util::cat("Tool \"", request.name, "\" of \"", m_server, "\" is denied by policy"),
          "The entry's denyTools or disabledTools match it, or its allowedTools or "
          "autoApprove do not. Nothing was sent",
          info_command());
    if (request.op == Op::read_resource && !m_policy.allows_resource(request.name))
      return fail(Code::resource_denied,
                  util::cat("Resource \"", request.name, "\" is denied by policy"),
                  "The entry's denyResourcePatterns match it. Nothing was sent",
                  "mcp-cli resources " + util::shell_quote(m_server));
    return ok();
  }

  Result<void> screen(Op op, std::string& json) const {
    if ((op == Op::list_tools || op == Op::list_summaries) && m_policy.restricts_tools())
      json = filter(json, [&](const json::Fields& tool) {
        return m_policy.allows_tool(tool.string("name"));
      });
    if ((op == Op::list_resources || op == Op::list_templates) &&
        !m_policy.denied_resources.empty())
      json = filter(json, [&](const json::Fields& item) {
        return m_policy.allows_resource(item.string(item.has("uri") ? "uri" : "uriTemplate"));
      });
    const bool is_payload = op == Op::call_tool || op == Op::read_resource || op == Op::get_prompt;
    if (is_payload && json.size() > m_policy.max_payload)
      return fail(http::payload_too_large(m_policy.max_payload));
    return ok();
  }

  io::Task<Error> unknown_tool(const Request& request, mcp::Caller& caller) {
    const Request listing{.op = Op::list_summaries, .timeout = request.timeout};
    const auto reply = co_await perform(listing, caller);
    std::vector<std::string> names;
    for (const std::string_view tool : json::elements(reply ? std::string_view(reply->json) : ""))
      names.push_back(json::Fields(tool).string("name"));
    const auto guess = util::nearest(request.name, names);
    co_return Error(Code::tool_not_found,
                    util::cat("Tool \"", request.name, "\" not found in server \"", m_server, '"'),
                    "Available tools: " + util::sample(names),
                    info_command() + (guess ? ' ' + util::shell_quote(*guess) : ""));
  }

  BackendPtr m_inner;
  std::string m_server;
  config::Policy m_policy;
};

} // namespace

BackendPtr with_policy(BackendPtr inner, std::string server_name, config::Policy policy) {
  return std::make_unique<Guard>(std::move(inner), std::move(server_name), std::move(policy));
}

} // namespace backend
