#pragma once

#include "http/headers.hpp"
#include "openapi/credentials.hpp"
#include "openapi/payload.hpp"

namespace openapi {

struct Request {
  std::string method;
  std::string url;
  http::Headers headers;
  /// There is a body, maybe an empty one, if this has a content type.
  Payload payload;
};

/// The request for one call. No argument can add a path segment, a parameter or a header, and none
/// is dropped: one that has no place is an error. An argument wins over a preset for its place.
Result<Request> build_request(const Snapshot& snapshot, const Operation& operation,
                              std::string_view base_url, const json::Value& arguments,
                              const std::vector<Preset>& presets, const ReadFile& read_file);

} // namespace openapi
