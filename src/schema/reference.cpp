#include "schema/reference.hpp"

#include "util/text.hpp"
#include "json/pointer.hpp"

namespace schema {
namespace {

/// The size of "scheme:"; zero if there is none.
size_t scheme_size(std::string_view uri) {
  const size_t end = uri.find_first_of(":/?");
  return end != std::string_view::npos && uri[end] == ':' ? end + 1 : 0;
}

/// The size of "scheme://authority".
size_t origin_size(std::string_view uri) {
  const size_t scheme = scheme_size(uri);
  if (!uri.substr(scheme).starts_with("//"))
    return scheme;
  return std::min(uri.find_first_of("/?", scheme + 2), uri.size());
}

std::string without_dot_segments(std::string_view path) {
  std::vector<std::string> kept;
  for (const std::string_view segment : util::split(path, '/')) {
    if (segment == ".." && !kept.empty() && !kept.back().empty())
      kept.pop_back();
    if (segment != "." && segment != "..")
      kept.emplace_back(segment);
  }
  return util::join(kept, "/");
}

} // namespace

std::string resolve_uri(std::string_view base, std::string_view reference) {
  if (reference.empty())
    return std::string(base);
  if (scheme_size(reference) > 0)
    return std::string(reference);
  if (reference.starts_with("//"))
    return util::cat(base.substr(0, scheme_size(base)), reference);
  const std::string_view origin = base.substr(0, origin_size(base));
  const std::string_view path = base.substr(0, base.find('?')).substr(origin.size());
  std::string_view folder = path.substr(0, path.rfind('/') + 1);
  if (reference.starts_with('/'))
    folder = "";
  else if (path.empty() && !origin.empty())
    folder = "/";
  return util::cat(origin, without_dot_segments(util::cat(folder, reference)));
}

std::vector<std::string> pointer_steps(std::string_view pointer) {
  std::vector<std::string> steps;
  if (!pointer.empty())
    for (const std::string_view step : util::split(pointer.substr(1), '/'))
      steps.push_back(json::unescape_pointer(step));
  return steps;
}

std::string to_pointer(const std::vector<std::string>& steps) {
  std::string pointer;
  for (const std::string& step : steps)
    util::append(pointer, '/', json::escape_pointer(step));
  return pointer;
}

const json::Value* step_into(const json::Value& value, std::string_view step) {
  if (!value.is_array())
    return value.find(step);
  const auto index = static_cast<size_t>(util::parse_integer(step).value_or(-1));
  return index < value.items().size() ? &value.items()[index] : nullptr;
}

} // namespace schema
