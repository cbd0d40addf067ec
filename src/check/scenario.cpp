#include "check/scenario.hpp"

#include "backend/endpoint.hpp"
#include "io/file.hpp"
#include "io/system.hpp"
#include "util/text.hpp"

namespace check {
namespace {

std::string outcome(std::optional<Severity> result, std::optional<int> status) {
  std::vector<std::string> parts;
  if (result)
    parts.emplace_back(severity_name(*result));
  if (status)
    parts.push_back(*status == 0 ? "no HTTP response" : util::cat("HTTP ", *status));
  return parts.empty() ? "no failure" : util::join(parts, " and ");
}

void judge_expectation(ScenarioReport& scenario) {
  Report& report = scenario.report;
  const std::optional<int> status = report.http ? std::optional(report.http->status) : std::nullopt;
  const auto& result = scenario.expected_result;
  // Without any expectation, a scenario would pass with the server down.
  const bool is_met = result ? result == scenario.result
                             : scenario.expected_status || scenario.result != Severity::fail;
  if (!is_met || (scenario.expected_status && scenario.expected_status != status))
    report.findings.emplace_back(Rule::scenario_mismatch,
                                 util::cat("Expected ", outcome(result, scenario.expected_status),
                                           ", but got ", outcome(scenario.result, status)));
}

} // namespace

io::Task<SuiteReport> run_scenarios(std::vector<Scenario> scenarios, std::string file) {
  const Clock::time_point start = Clock::now();
  SuiteReport suite{.file = io::base_name(file), .started_at = timestamp()};
  for (const Scenario& scenario : scenarios) {
    Report report = co_await run(scenario.options);
    const Severity result = report.status();
    suite.scenarios.push_back({scenario.name, scenario.expected_result, scenario.expected_status,
                               scenario.options.retries.max_attempts, result, std::move(report)});
    judge_expectation(suite.scenarios.back());
  }
  suite.duration = since(start);
  co_return std::move(suite);
}

std::vector<std::string> split_command(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && util::contains(" \t\r\n", {&c, 1})) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true))
      words.emplace_back();
    // Any other backslash stays, for the sake of Windows paths.
    const std::string_view escapable = quote == 0 ? "\"' " : quote == '"' ? "\"\\" : "";
    if (c == '\\' && i + 1 < line.size() && util::contains(escapable, line.substr(i + 1, 1)))
      words.back() += line[++i];
    else if (c == quote || (quote == 0 && (c == '"' || c == '\'')))
      quote = quote == 0 ? c : '\0';
    else
      words.back() += c;
  }
  return quote == 0 ? words : std::vector<std::string>();
}

Result<mcp::Endpoint> stdio_endpoint(std::vector<std::string> command,
                                     const std::string& directory) {
  config::Server server;
  server.command = std::move(command);
  server.directory = io::join_path(io::current_directory(), directory);
  if (!io::file_info(server.directory).value_or(io::FileInfo()).is_directory)
    return fail(Code::invalid_argument, "There is no folder to start the server in", directory);
  mcp::Endpoint endpoint = backend::endpoint_of(server, {});
  endpoint.process.lock_path.clear(); // It has no identity to queue behind.
  return endpoint;
}

} // namespace check
