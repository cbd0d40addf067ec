#pragma once

#include <string>
#include <vector>

namespace io {

/// Shows an http or https URL in $BROWSER, else in the system's browser, without a shell and
/// without waiting. False if there is no browser to start.
bool open_browser(const std::string& url);

/// The system's own way to show a URL; empty where the user has no screen.
std::vector<std::string> system_browser_command(const std::string& url);

} // namespace io
