#include "json/raw.hpp"

#include "util/unicode.hpp"
#include "json/parse.hpp"
#include "json/string_scan.hpp"

#include <algorithm>

namespace json {
namespace {

class Scanner {
public:
  explicit Scanner(std::string_view text) : m_text(util::without_bom(text)) {}

  /// The next character after white space, comments, commas and colons; 0 at the end.
  char peek() {
    while (m_at < m_text.size()) {
      const char c = m_text[m_at];
      if (c == '/')
        skip_comment();
      else if (is_separator(c))
        ++m_at;
      else
        return c;
    }
    return 0;
  }

  bool enter(char bracket) { return peek() == bracket && ++m_at; }

  /// The next value; empty at the end of the enclosing one.
  std::string_view next() {
    const char first = peek();
    const size_t start = m_at;
    if (first == '"')
      skip_string();
    else if (first == '{' || first == '[')
      skip_container();
    else
      skip_scalar();
    return m_text.substr(start, m_at - start);
  }

private:
  static bool is_separator(char c) {
    return c == ' ' || c == ',' || c == ':' || c == '\n' || c == '\r' || c == '\t';
  }

  void skip_comment() {
    const std::string_view end = m_text.substr(m_at).starts_with("/*") ? "*/" : "\n";
    const size_t found = m_text.find(end, m_at + 2);
    m_at = found == std::string_view::npos ? m_text.size() : found + end.size();
  }

  void skip_string() {
    const size_t quote = m_text.find('"', m_at + 1);
    const bool closes = quote != std::string_view::npos && m_text[quote - 1] != '\\';
    m_at = closes ? quote + 1 : scan_string(m_text, m_at).end;
  }

  void skip_container() {
    for (size_t depth = 0; m_at < m_text.size();) {
      const char c = m_text[m_at];
      if (c == '"') {
        skip_string();
      } else if (c == '/') {
        skip_comment();
      } else {
        ++m_at;
        depth += c == '{' || c == '[';
        if ((c == '}' || c == ']') && --depth == 0)
          return;
      }
    }
  }

  void skip_scalar() {
    while (m_at < m_text.size() && !is_separator(m_text[m_at]) && m_text[m_at] != '}' &&
           m_text[m_at] != ']' && m_text[m_at] != '/')
      ++m_at;
  }

  std::string_view m_text;
  size_t m_at = 0;
};

} // namespace

Fields::Fields(std::string_view object) {
  Scanner scanner(object);
  if (!scanner.enter('{'))
    return;
  m_fields.reserve(6);
  while (scanner.peek() == '"') {
    const std::string_view key = scanner.next();
    const std::string_view value = scanner.next();
    m_fields.push_back({unquote(key), {key.data(), value.data() + value.size()}, value});
  }
}

std::string_view Fields::operator[](std::string_view key) const {
  const auto found = std::find_if(m_fields.rbegin(), m_fields.rend(),
                                  [&](const Field& field) { return field.key == key; });
  return found == m_fields.rend() ? std::string_view() : found->value;
}

Value Fields::value(std::string_view key) const {
  return load((*this)[key]);
}

std::string Fields::string(std::string_view key) const {
  return unquote((*this)[key]);
}

std::vector<std::string_view> elements(std::string_view array) {
  std::vector<std::string_view> items;
  Scanner scanner(array);
  if (scanner.enter('['))
    for (std::string_view item; !(item = scanner.next()).empty();)
      items.push_back(item);
  return items;
}

std::string array_of(const std::vector<std::string_view>& items) {
  std::string out = "[";
  for (const std::string_view item : items)
    out.append(out.size() > 1 ? "," : "").append(item);
  out += ']';
  return out;
}

Value load(std::string_view text) {
  if (text.empty())
    return {};
  auto value = parse(text, Syntax::received);
  return value ? std::move(*value) : Value();
}

std::string unquote(std::string_view literal) {
  if (literal.size() < 2 || literal.front() != '"')
    return {};
  if (literal.find('\\') == std::string_view::npos)
    return std::string(literal.substr(1, literal.size() - 2));
  return load(literal).string();
}

} // namespace json
