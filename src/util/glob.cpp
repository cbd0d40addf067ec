#include "util/glob.hpp"

#include "util/text.hpp"
#include "util/unicode.hpp"

#include <vector>

namespace util {
namespace {

/// Matches a pattern whose only wildcard is `**`, by searching for each literal part in turn.
bool match_literal_parts(std::string_view pattern, std::string_view text) {
  size_t stars = pattern.find("**");
  if (stars == std::string_view::npos)
    return pattern == text;
  if (!text.starts_with(pattern.substr(0, stars)))
    return false;
  for (size_t at = 0; stars != std::string_view::npos; stars = pattern.find("**")) {
    at = text.find(pattern.substr(0, stars));
    if (at == std::string_view::npos)
      return false;
    text.remove_prefix(at + stars);
    pattern.remove_prefix(stars + 2);
  }
  return text.ends_with(pattern);
}

bool has_only_double_stars(std::string_view pattern) {
  for (size_t i = 0; i < pattern.size(); ++i)
    if (pattern[i] == '?' || (pattern[i] == '*' && (++i == pattern.size() || pattern[i] != '*')))
      return false;
  return true;
}

} // namespace

bool glob_match(std::string_view pattern, std::string_view text) {
  if (has_only_double_stars(pattern))
    return match_literal_parts(pattern, text);

  // reached[i]: the pattern so far can consume exactly the first i bytes.
  std::vector<char> reached(text.size() + 1), next(text.size() + 1);
  reached[0] = 1;
  for (size_t p = 0; p < pattern.size(); ++p) {
    if (pattern[p] == '*') {
      const bool crosses_slash = pattern.substr(p).starts_with("**");
      p += crosses_slash;
      for (size_t i = 0; i < text.size(); ++i)
        if (reached[i] && (crosses_slash || text[i] != '/'))
          reached[i + 1] = 1;
      continue;
    }
    next.assign(next.size(), 0);
    for (size_t i = 0; i < text.size(); ++i) {
      if (reached[i] && pattern[p] == '?' && text[i] != '/') {
        std::string_view rest = text.substr(i);
        take_character(rest);
        next[text.size() - rest.size()] = 1;
      } else if (reached[i] && pattern[p] == text[i]) {
        next[i + 1] = 1;
      }
    }
    reached.swap(next);
  }
  return reached.back() != 0;
}

std::string with_deep_stars(std::string_view pattern) {
  return replace_all(replace_all(pattern, "**", "*"), "*", "**");
}

} // namespace util
