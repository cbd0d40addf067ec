#include "backend/tool_list.hpp"

#include "util/text.hpp"

namespace backend {

ToolList::ToolList(std::string array) : m_text(std::move(array)) {
  for (const std::string_view tool : json::elements(m_text))
    m_by_name.emplace(json::Fields(tool).string("name"), tool);
}

std::string_view ToolList::find(const std::string& name) const {
  const auto found = m_by_name.find(name);
  return found == m_by_name.end() ? std::string_view() : found->second;
}

std::string ToolList::summaries() const {
  std::string out = "[";
  for (const std::string_view text : json::elements(m_text)) {
    const json::Fields tool(text);
    if (tool.has("name"))
      util::append(out, out.size() > 1 ? "," : "", R"({"name":)", tool["name"],
                   R"(,"description":)", tool.has("description") ? tool["description"] : R"("")",
                   '}');
  }
  return out + ']';
}

} // namespace backend
