#include "config/mask.hpp"

#include "config/server.hpp"
#include "config/variables.hpp"
#include "util/redact.hpp"
#include "util/text.hpp"
#include "json/write.hpp"

#include <algorithm>

namespace config {
namespace {

/// Whether a text is made of variables, with at most a scheme such as "Bearer" beside them.
bool is_only_references(const std::string& text) {
  const auto rest =
      expand(text, [](const Reference& reference) { return reference.fallback.value_or(""); });
  return rest && *rest != text &&
         util::is_one_of(util::lower(util::trim(*rest)), {"", "bearer", "basic", "token"});
}

/// Masks long runs of letters and digits, since keys also travel as bare arguments and in paths.
std::string without_tokens(std::string text) {
  constexpr std::string_view k_characters =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-";
  constexpr size_t k_shortest = 24;
  constexpr size_t k_fewest_digits = 3;
  for (size_t at = 0; (at = text.find_first_of(k_characters, at)) != std::string::npos;) {
    size_t size = std::min(text.find_first_not_of(k_characters, at), text.size()) - at;
    const size_t digits = std::count_if(text.begin() + at, text.begin() + at + size,
                                        [](char c) { return c >= '0' && c <= '9'; });
    if (size >= k_shortest && digits >= k_fewest_digits) {
      text.replace(at, size, util::k_mask);
      size = util::k_mask.size();
    }
    at += size;
  }
  return text;
}

json::Value mask(json::Value value, bool is_secret) {
  if (value.is_array())
    for (json::Value& item : value.edit_items())
      item = mask(std::move(item), is_secret);
  if (value.is_object())
    for (auto& [key, member] : value.edit_members())
      member = mask(std::move(member), is_secret || util::is_sensitive_name(key) ||
                                           util::is_one_of(key, {"env", "headers"}));
  if (!value.is_string())
    return is_secret && value.is_number() ? util::k_mask : std::move(value);
  if (is_only_references(value.string()))
    return value;
  if (is_secret)
    return util::k_mask;
  if (util::contains(value.string(), "://"))
    util::add_url_secrets(value.string());
  return without_tokens(util::redact(value.string()));
}

} // namespace

json::Value masked(const json::Value& entry) {
  // Resolving is what registers the secrets among arguments, such as the word after --token.
  json::Value arguments = json::Array();
  for (const json::Value& word : entry["args"].items())
    arguments.push(word.is_string() ? util::replace_all(word.string(), "${", "$${") : word);
  (void)resolve({.value = json::Object{{"args", std::move(arguments)}}}, false);
  return mask(entry, false);
}

std::string location(const json::Value& masked_entry) {
  for (const std::string_view key : {"openapi", "url", "httpUrl", "serverUrl"})
    if (masked_entry[key].is_string())
      return masked_entry[key].string();
  std::string line = masked_entry["command"].string();
  for (const json::Value& word : masked_entry["args"].items())
    util::append(line, ' ', word.is_string() ? word.string() : json::write(word));
  return line;
}

} // namespace config
