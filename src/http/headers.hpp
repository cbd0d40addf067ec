#pragma once

#include "util/deadline.hpp"
#include "util/result.hpp"

#include <vector>

namespace http {

struct Header {
  std::string name;
  std::string value;
};

/// Header fields in order. Names are compared without regard to case.
class Headers {
public:
  /// Repeated fields are joined with commas.
  std::optional<std::string> get(std::string_view name) const;
  void add(std::string name, std::string value);
  void set(std::string name, std::string value);
  void remove(std::string_view name);

  /// The Content-Type without its parameters, in lower case.
  std::string media_type() const;

  auto begin() const { return m_fields.begin(); }
  auto end() const { return m_fields.end(); }

private:
  std::vector<Header> m_fields;
};

bool is_token(std::string_view text);

/// Refuses a field that could break out of its line. The error never quotes the value.
Result<void> check_header(const Header& header);

/// Reads "Name: value".
Result<Header> parse_header(std::string_view line);

/// A Retry-After value, in seconds or as a date; nothing if it is neither.
std::optional<Millis> parse_retry_after(const std::string& value);

} // namespace http
