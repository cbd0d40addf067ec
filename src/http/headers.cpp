#include "http/headers.hpp"

#include "http/curl.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <ctime>

namespace http {

std::optional<std::string> Headers::get(std::string_view name) const {
  std::optional<std::string> joined;
  for (const Header& field : m_fields)
    if (util::equal_ignoring_case(field.name, name))
      joined = joined ? util::cat(*joined, ", ", field.value) : field.value;
  return joined;
}

void Headers::add(std::string name, std::string value) {
  m_fields.push_back({std::move(name), std::move(value)});
}

void Headers::set(std::string name, std::string value) {
  remove(name);
  add(std::move(name), std::move(value));
}

void Headers::remove(std::string_view name) {
  std::erase_if(m_fields,
                [&](const Header& field) { return util::equal_ignoring_case(field.name, name); });
}

std::string Headers::media_type() const {
  const std::string type = get("Content-Type").value_or("");
  return util::lower(util::trim(std::string_view(type).substr(0, type.find(';'))));
}

bool is_token(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
    return c > ' ' && c < 0x7F && !util::contains("\"(),/:;<=>?@[\\]{}", {&c, 1});
  });
}

Result<void> check_header(const Header& header) {
  if (!is_token(header.name))
    return fail(Code::invalid_argument, "A header's name is empty or has a forbidden character");
  if (header.value.find_first_of({"\r\n\0", 3}) != std::string::npos)
    return fail(Code::invalid_argument,
                util::cat("The value of the header ", header.name, " has a line break or NUL"));
  return ok();
}

Result<Header> parse_header(std::string_view line) {
  const size_t colon = line.find(':');
  if (colon == std::string_view::npos)
    return fail(Code::invalid_argument, "A header needs a colon after its name", "",
                "Write it as --header 'Name: value'");
  Header header{std::string(util::trim(line.substr(0, colon))),
                std::string(util::trim(line.substr(colon + 1)))};
  TRY(check_header(header));
  return header;
}

std::optional<Millis> parse_retry_after(const std::string& value) {
  constexpr int64_t k_year = 365 * 24 * 3600;
  auto seconds = util::parse_integer(value);
  if (const auto curl = load_curl(); !seconds && curl)
    if (const time_t date = (*curl)->getdate(value.c_str(), nullptr); date >= 0)
      seconds = std::max<int64_t>(date - std::time(nullptr), 0);
  if (!seconds || *seconds < 0)
    return std::nullopt;
  return std::chrono::seconds(std::min(*seconds, k_year));
}

} // namespace http
