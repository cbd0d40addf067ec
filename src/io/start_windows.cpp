#include "io/common_windows.hpp"
#include "io/platform.hpp"
#include "io/system.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <map>

namespace io::platform {
namespace {

/// Carries a batch file's command line, because cmd.exe expands a variable only once: a %NAME% in
/// an argument stays as it is, which no quoting could achieve.
constexpr std::string_view k_command_variable = "MCP_CLI_BATCH_COMMAND";

/// NAME=VALUE by the name in capitals. Case means nothing here, so the last of PATH and Path wins.
using Variables = std::map<std::string, std::string>;

Variables by_name(const std::vector<std::string>& environment) {
  Variables variables;
  for (const std::string& variable : environment)
    variables[util::upper(variable.substr(0, variable.find('=', 1)))] = variable;
  return variables;
}

/// Both cmd.exe and the program that the batch file hands it to read the result as one word.
std::string batch_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("+-./:@\\_").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain))
    return std::string(word);
  // A quote is doubled, never escaped, so that cmd.exe stays between quotes throughout.
  std::string quoted = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"')
      quoted.append(backslashes, '\\') += '"';
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

Result<void> run_through_cmd(Child::Options& options, Variables& variables) {
  std::string line;
  for (const std::string& word : options.command) {
    if (word.find_first_of("\r\n") != std::string::npos)
      return fail(Code::invalid_argument, "Cannot pass a line break to " + options.command.front());
    util::append(line, line.empty() ? "" : " ", batch_word(word));
  }
  variables[std::string(k_command_variable)] = util::cat(k_command_variable, '=', line);
  options.command = {get_env("SystemRoot").value_or("C:\\Windows") + "\\System32\\cmd.exe",
                     util::cat("/d /v:off /s /c \"%", k_command_variable, "%\"")};
  return ok();
}

/// A child gets every inheritable handle, and would keep our caller's pipes and our sockets open.
void stop_inheritance() {
  DWORD open = 0;
  GetProcessHandleCount(GetCurrentProcess(), &open);
  // Handles are multiples of four, and the system hands out the low ones first.
  for (uintptr_t index = 1; index <= open + 1024; ++index)
    SetHandleInformation(reinterpret_cast<HANDLE>(4 * index), HANDLE_FLAG_INHERIT, 0);
}

} // namespace

Result<unsigned> prepare_start(Child::Options& options) {
  Variables variables = by_name(options.environment ? *options.environment : environment());
  const auto path = variables.find("PATH");
  std::string& program = options.command.front();
  const auto found =
      find_program(program, path == variables.end() ? "" : path->second.substr(sizeof "PATH"),
                   options.directory.empty() ? current_directory() : options.directory);
  if (!found)
    return fail(system_error("start " + program, UV_ENOENT));
  program = util::replace_all(*found, "/", "\\");

  // Under a program without a console, each console program would open a window of its own.
  unsigned flags = options.is_kept ? UV_PROCESS_WINDOWS_HIDE : UV_PROCESS_DETACHED;
  // Windows ignores dots and spaces at the end of a name.
  const std::string name = util::lower(program.substr(0, program.find_last_not_of(". ") + 1));
  if (name.ends_with(".cmd") || name.ends_with(".bat")) {
    TRY(run_through_cmd(options, variables));
    flags |= UV_PROCESS_WINDOWS_VERBATIM_ARGUMENTS;
  }
  options.environment.emplace();
  for (auto& [key, variable] : variables)
    options.environment->push_back(std::move(variable));
  stop_inheritance();
  return flags;
}

} // namespace io::platform
