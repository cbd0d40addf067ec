#pragma once

#include "openapi/operation.hpp"

#include <functional>

namespace openapi {

/// Gives the bytes of the file that an argument names.
using ReadFile = std::function<Result<std::string>(const std::string& path)>;

/// The arguments that concern the body.
struct BodyArguments {
  /// By their names in the request.
  json::Object fields;
  const json::Value* whole = nullptr;
  std::string content_type;
};

struct Payload {
  /// Empty if there is no body.
  std::string content_type;
  std::string bytes;
};

/// Chooses one of the operation's media and writes the body in it.
Result<Payload> write_payload(const Snapshot& snapshot, const Operation& operation,
                              BodyArguments arguments, const ReadFile& read_file);

} // namespace openapi
