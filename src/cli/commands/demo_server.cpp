#include "mcp/demo_server.hpp"
#include "cli/context.hpp"
#include "cli/input.hpp"
#include "io/console.hpp"
#include "util/text.hpp"

namespace cli {

const Command& demo_server_command();

namespace {

Outcome run(Context& context, Arguments arguments) {
  CO_TRY(expect_words(demo_server_command(), arguments.words, 0, 0));
  while (!context.output.failure()) {
    CO_LET(const auto line, co_await io::standard_input().read_line(k_largest_input));
    if (!line)
      break;
    if (util::trim(*line).empty())
      continue;
    if (const auto response = mcp::answer_as_demo(*line))
      context.output.print(*response + '\n');
  }
  co_return 0;
}

} // namespace

const Command& demo_server_command() {
  static constexpr Command k_command{
      .name = "demo-server",
      .rank = 90,
      .summary = "Run the built-in demo server",
      .description =
          "Speaks MCP of both eras on standard input and output, with the tools echo and\n"
          "ping, a resource and a prompt. The server name demo starts it for you.",
      .examples = "mcp-cli call demo ping",
      .run = run,
      .handles_signals = true};
  return k_command;
}

} // namespace cli
