#include "io/browser.hpp"
#include "io/system.hpp"

namespace io {

std::vector<std::string> system_browser_command(const std::string& url) {
#ifdef __APPLE__
  // Over SSH the page would appear on a screen that the user is not looking at.
  if (!get_env("SSH_CONNECTION"))
    return {"open", url};
#else
  // Without a display, xdg-open would start a text browser that nobody can see.
  if (get_env("DISPLAY") || get_env("WAYLAND_DISPLAY"))
    return {"xdg-open", url};
#endif
  return {};
}

} // namespace io
