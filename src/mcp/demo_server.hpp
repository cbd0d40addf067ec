#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mcp {

/// The built-in demo server's response to one message of either era; nothing for a notification.
/// It keeps no state.
std::optional<std::string> answer_as_demo(std::string_view message);

} // namespace mcp
