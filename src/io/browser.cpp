#include "io/browser.hpp"

#include "io/file.hpp"
#include "io/process.hpp"
#include "io/system.hpp"
#include "util/text.hpp"

namespace io {
namespace {

using Command = std::vector<std::string>;

/// $BROWSER is a program, perhaps with arguments, among which %s stands for the URL.
Command chosen_browser(const std::string& setting, const std::string& url) {
  if (file_info(setting))
    return {setting, url};
  Command command;
  for (const std::string_view word : util::split(setting, ' '))
    if (!word.empty())
      command.push_back(util::replace_all(word, "%s", url));
  if (!command.empty() && !util::contains(setting, "%s"))
    command.push_back(url);
  return command;
}

} // namespace

bool open_browser(const std::string& url) {
  if (!url.starts_with("http://") && !url.starts_with("https://"))
    return false;
  const auto starts = [](const Command& command) { return !command.empty() && launch(command); };
  return starts(chosen_browser(get_env("BROWSER").value_or(""), url)) ||
         starts(system_browser_command(url));
}

} // namespace io
