#include "io/browser.hpp"
#include "io/system.hpp"

namespace io {

std::vector<std::string> system_browser_command(const std::string& url) {
  return {get_env("SystemRoot").value_or("C:\\Windows") + "\\System32\\rundll32.exe",
          "url.dll,FileProtocolHandler", url};
}

} // namespace io
