#include "cli/generated.hpp"

#include "util/text.hpp"

namespace cli {

Outcome run_generated(Context&, std::string server, std::vector<std::string> words) {
  const std::string target = util::cat(util::shell_quote(server), ' ',
                                       words.empty() ? "" : util::shell_quote(words.front()));
  co_return fail(Code::ambiguous_command, "Did you mean to call the tool or to see it?",
                 "To see it: mcp-cli info " + target, "mcp-cli call " + target);
}

} // namespace cli
