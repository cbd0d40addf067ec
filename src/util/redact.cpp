#include "util/redact.hpp"

#include "util/encoding.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace util {
namespace {

constexpr size_t k_shortest_secret = 4;
/// A value this long is taken for a credential whatever its name.
constexpr size_t k_token_size = 16;

struct Secret {
  std::string value;
  std::string mask;
};

/// Longest first, so that a secret that contains another is masked whole.
std::vector<Secret>& secrets() {
  static std::vector<Secret> all;
  return all;
}

void remember(std::string value, std::string_view mask) {
  auto& all = secrets();
  if (std::any_of(all.begin(), all.end(), [&](const Secret& s) { return s.value == value; }))
    return;
  const auto shorter = std::find_if(all.begin(), all.end(),
                                    [&](const Secret& s) { return s.value.size() < value.size(); });
  all.insert(shorter, {std::move(value), std::string(mask)});
}

/// The user information of the URL whose authority starts the text.
std::string_view user_information(std::string_view text) {
  const std::string_view authority = text.substr(0, text.find_first_of("/?# \t\r\n\"<>"));
  const size_t at = authority.rfind('@');
  return authority.substr(0, at == std::string_view::npos ? 0 : at);
}

} // namespace

void add_secret(std::string_view value, std::string_view mask) {
  value = trim(value);
  if (value.size() < k_shortest_secret)
    return;
  remember(std::string(value), mask);
  remember(percent_encode(value), mask);
  remember(replace_all(replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n"),
           mask);
}

void add_header_secret(std::string_view name, std::string_view value) {
  const std::string header = lower(name);
  if (is_one_of(header, {"accept", "content-type", "user-agent", "origin", "host", "referer"}))
    return;
  if (header.ends_with("authorization"))
    add_secret(value.substr(value.find(' ') + 1));
  else if (is_sensitive_name(name) || value.size() >= k_token_size)
    add_secret(value);
}

void add_url_secrets(std::string_view url) {
  if (const size_t scheme = url.find("://"); scheme != std::string_view::npos) {
    const std::string_view user = user_information(url.substr(scheme + 3));
    add_secret(percent_decode(user.substr(user.find(':') + 1)));
  }
  const size_t query = url.find('?');
  if (query == std::string_view::npos)
    return;
  for (const std::string_view pair : split(url.substr(query + 1), '&')) {
    const size_t equals = pair.find('=');
    const std::string_view value = pair.substr(equals + 1);
    if (is_sensitive_name(pair.substr(0, equals)) || value.size() >= k_token_size) {
      add_secret(value);
      add_secret(percent_decode(value));
    }
  }
}

bool is_sensitive_name(std::string_view name) {
  const std::string text = lower(name);
  for (const std::string_view part :
       {"token", "secret", "passw", "credential", "authorization", "cookie", "signature", "apikey"})
    if (contains(text, part))
      return true;
  const size_t last_word = text.find_last_of("_-.") + 1;
  return name.ends_with("Key") ||
         is_one_of(text.substr(last_word), {"key", "auth", "pass", "pat", "sig", "jwt", "dsn"});
}

std::string redact(std::string_view text) {
  std::string out(text);
  for (const Secret& secret : secrets())
    if (contains(out, secret.value))
      out = replace_all(out, secret.value, secret.mask);
  for (size_t at = 0; (at = out.find("://", at)) != std::string::npos;) {
    at += 3;
    if (const size_t size = user_information(std::string_view(out).substr(at)).size(); size > 0)
      out.replace(at, size, k_mask);
  }
  return out;
}

bool has_secret(std::string_view text) {
  return std::any_of(secrets().begin(), secrets().end(),
                     [&](const Secret& secret) { return contains(text, secret.value); });
}

} // namespace util
