#include "schema/violation.hpp"

#include "util/text.hpp"

#include <algorithm>

namespace schema {
namespace {

/// Drops the alternatives that have such a violation, unless all of them do.
template <class Predicate>
void rule_out(std::vector<Violations>& alternatives, Predicate is_telling) {
  const auto is_out = [&](const Violations& found) {
    return std::any_of(found.begin(), found.end(), is_telling);
  };
  if (!std::all_of(alternatives.begin(), alternatives.end(), is_out))
    std::erase_if(alternatives, is_out);
}

} // namespace

Violations explain_union(const std::vector<std::string>& path, const std::string& rule,
                         std::vector<Violations> alternatives) {
  const size_t depth = path.size();
  std::erase_if(alternatives, [](const Violations& found) { return found.empty(); });
  rule_out(alternatives,
           [&](const Violation& v) { return v.rule == "type" && v.path.size() == depth; });
  rule_out(alternatives, [&](const Violation& v) {
    return util::is_one_of(v.rule, {"const", "enum"}) && v.path.size() == depth + 1;
  });
  if (alternatives.size() == 1)
    return std::move(alternatives.front());

  std::vector<std::string> reasons;
  for (const Violations& found : alternatives) {
    const Violation& first = found.front();
    const std::string field = util::join({first.path.begin() + depth, first.path.end()}, ".");
    const std::string reason =
        util::abbreviate(util::cat(field, field.empty() ? "" : " ", first.message), 200);
    if (reasons.size() < 8 && std::find(reasons.begin(), reasons.end(), reason) == reasons.end())
      reasons.push_back(reason);
  }
  return {{path, rule, util::cat("must fit an alternative: ", util::join(reasons, "; or "))}};
}

} // namespace schema
