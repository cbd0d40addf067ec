#include "openapi/credentials.hpp"

#include "util/encoding.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace openapi {
namespace {

using json::Value;

Preset preset_for(const Value& scheme, const std::string& value) {
  const std::string& type = scheme["type"].string();
  if (type == "apiKey") {
    const std::string& in = scheme["in"].string();
    return {in == "query"    ? Place::query
            : in == "cookie" ? Place::cookie
                             : Place::header,
            scheme["name"].string(), value};
  }
  const std::string& word = type == "http" ? scheme["scheme"].string() : type;
  if (util::equal_ignoring_case(word, "basic"))
    return {Place::header, "Authorization",
            "Basic " + util::base64(util::contains(value, ":") ? value : value + ':')};
  const bool is_bearer = type != "http" || util::equal_ignoring_case(word, "bearer");
  return {Place::header, "Authorization", util::cat(is_bearer ? "Bearer" : word, ' ', value)};
}

/// The requirement that the given values meet, or else the first that they help with: a header may
/// give the rest.
const Value* choose_requirement(const Value& requirements, const Pairs& values) {
  const Value* partly = nullptr;
  for (const Value& requirement : requirements.items()) {
    const size_t met = std::count_if(values.begin(), values.end(), [&](const auto& value) {
      return requirement.find(value.first);
    });
    if (met > 0 && met == requirement.members().size())
      return &requirement;
    if (met > 0 && !partly)
      partly = &requirement;
  }
  return partly;
}

} // namespace

std::vector<Preset> Credentials::presets(const Snapshot& snapshot,
                                         const Operation& operation) const {
  std::vector<Preset> out;
  const Value* requirement = choose_requirement(operation.security, values);
  for (const auto& [name, value] : values) {
    if (const Value* scheme = security_schemes(snapshot).find(name)) {
      const auto followed = snapshot.follow(*scheme);
      if (followed && (operation.security.is_null() || (requirement && requirement->find(name))))
        out.push_back(preset_for(**followed, value));
      continue;
    }
    for (const Input& input : operation.inputs)
      if (input.name == name && input.place <= Place::field && !input.is_file)
        out.push_back({input.place, name, value});
  }
  for (const auto& [name, value] : headers)
    out.push_back({Place::header, name, value});
  return out;
}

bool fills(const Preset& preset, const Input& input) {
  return preset.place == input.place &&
         (input.place == Place::header ? util::equal_ignoring_case(preset.name, input.name)
                                       : preset.name == input.name);
}

const Value& security_schemes(const Snapshot& snapshot) {
  const auto schemes = snapshot.target(std::string(k_security_schemes));
  return schemes ? **schemes : snapshot.root("securityDefinitions");
}

} // namespace openapi
