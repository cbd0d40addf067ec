#pragma once

#include <string>
#include <string_view>

namespace util {

/// Whether the whole text matches: `*` is any run without a slash, `**` any run, and `?` one
/// character other than a slash. Takes at most pattern size times text size steps.
bool glob_match(std::string_view pattern, std::string_view text);

/// The pattern with each `*` made a `**`.
std::string with_deep_stars(std::string_view pattern);

} // namespace util
