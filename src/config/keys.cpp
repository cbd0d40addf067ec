#include "config/keys.hpp"

#include "config/policy.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace config {
namespace {

const std::vector<std::string>& our_keys() {
  static const std::vector<std::string> keys = [] {
    std::vector<std::string> all = {
        "command", "args",        "env",           "envFile",  "inheritEnv", "cwd",
        "url",     "httpUrl",     "serverUrl",     "headers",  "caFile",     "oauth",
        "type",    "timeout",     "roots",         "disabled", "enabled",    "openapi",
        "baseUrl", "credentials", "trustedOrigins"};
    all.insert(all.end(), policy_keys().begin(), policy_keys().end());
    return all;
  }();
  return keys;
}

bool sounds_like_restriction(const std::string& key) {
  const std::string text = util::lower(key);
  for (const char* word : {"tool", "allow", "approve", "deny", "denied", "block", "payload",
                           "exclude", "forbid", "whitelist", "blacklist", "policy"})
    if (util::contains(text, word))
      return true;
  return false;
}

} // namespace

Result<bool> is_our_key(const std::string& key) {
  if (std::count(our_keys().begin(), our_keys().end(), key) > 0)
    return true;
  if (util::is_one_of(key,
                      {"alwaysAllow", "tool_timeout_sec", "description", "name", "dev", "trust"}) ||
      key.starts_with('_') || key.starts_with("//"))
    return false;
  if (const auto meant = util::nearest(key, our_keys()))
    return fail(Code::config_invalid_server, "is not a known key", "",
                util::cat("Rename it to \"", *meant, '"'));
  if (sounds_like_restriction(key))
    return fail(Code::config_invalid_server, "is not a known key, so it would restrict nothing", "",
                "Use one of " + util::join(policy_keys(), ", "));
  return false;
}

} // namespace config
