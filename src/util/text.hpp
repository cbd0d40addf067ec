#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace util {

/// One argument of cat(): text, a character or an integer.
class Piece {
public:
  Piece(std::string_view text) : m_text(text) {}
  Piece(const std::string& text) : m_text(text) {}
  Piece(const char* text) : m_text(text) {}
  Piece(char c) : m_buffer{c}, m_text(m_buffer, 1) {}
  template <std::integral T>
  Piece(T number) : m_text(print(static_cast<int64_t>(number))) {}
  Piece(const Piece&) = delete;
  std::string_view text() const { return m_text; }

private:
  std::string_view print(int64_t number);
  char m_buffer[24];
  std::string_view m_text;
};

void append_pieces(std::string& out, std::initializer_list<Piece> pieces);

template <class... Parts>
void append(std::string& out, const Parts&... parts) {
  append_pieces(out, {Piece(parts)...});
}

template <class... Parts>
std::string cat(const Parts&... parts) {
  std::string out;
  append(out, parts...);
  return out;
}

// Case and white space are those of ASCII.
std::string lower(std::string_view text);
std::string upper(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);

bool contains(std::string_view text, std::string_view part);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// The whole text as a decimal integer, or nothing.
std::optional<int64_t> parse_integer(std::string_view text);

/// At most `size` bytes, cut between characters, with "..." where something was cut.
std::string abbreviate(std::string_view text, size_t size);

/// "a, b, c (+5 more)".
std::string sample(const std::vector<std::string>& names, size_t most = 10);

/// The candidate that `word` is most probably a misspelling of.
std::optional<std::string> nearest(std::string_view word,
                                   const std::vector<std::string>& candidates);

/// One word for a POSIX shell, quoted only where needed.
std::string shell_quote(std::string_view word);

/// The 1-based line of a byte offset.
size_t line_at(std::string_view text, size_t offset);

} // namespace util
