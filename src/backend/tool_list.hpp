#pragma once

#include "json/raw.hpp"

#include <unordered_map>

namespace backend {

/// The tools of one server, kept as the text that it sent.
class ToolList {
public:
  explicit ToolList(std::string array);
  ToolList(const ToolList&) = delete;

  const std::string& text() const { return m_text; }
  /// The definition's text; empty if there is no such tool.
  std::string_view find(const std::string& name) const;
  /// The answer to Op::list_summaries.
  std::string summaries() const;

private:
  std::string m_text;
  std::unordered_map<std::string, std::string_view> m_by_name;
};

/// The items of a JSON array that `keep` accepts.
template <class Keep>
std::string filter(std::string_view array, Keep keep) {
  std::vector<std::string_view> items = json::elements(array);
  std::erase_if(items, [&](std::string_view item) { return !keep(json::Fields(item)); });
  return json::array_of(items);
}

} // namespace backend
