#pragma once

#include "util/result.hpp"

namespace config {

/// Whether an entry's key is one that we act on. Other hosts' keys give false. A key that looks
/// like a slip for one of ours, or like a restriction that we would not enforce, is an error.
Result<bool> is_our_key(const std::string& key);

} // namespace config
