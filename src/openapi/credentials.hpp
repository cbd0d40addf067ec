#pragma once

#include "openapi/operation.hpp"

namespace openapi {

/// A value that goes into every request that it fits, without being an argument.
struct Preset {
  Place place;
  std::string name;
  std::string value;
};

/// What a server's entry gives to get in.
struct Credentials {
  Pairs headers;
  /// By the name of a security scheme, or else of a parameter or form field that carries one.
  Pairs values;

  bool empty() const { return headers.empty() && values.empty(); }

  /// The headers, and those values that the operation asks for.
  std::vector<Preset> presets(const Snapshot& snapshot, const Operation& operation) const;
};

/// Whether the input is the place that the preset fills.
bool fills(const Preset& preset, const Input& input);

/// The document's Security Scheme Objects by name.
const json::Value& security_schemes(const Snapshot& snapshot);

} // namespace openapi
