#pragma once

// What a command and a daemon say to each other. Both are the same build, since its version is
// part of a server's identity.
//
// A frame is one line, "KIND ID SIZE SIZE", then a head and a body of those sizes. The body is JSON
// text that passes through untouched.

#include "backend/backend.hpp"
#include "io/stream.hpp"

namespace daemons {

enum class Kind {
  // From the daemon. Nothing may be sent before `hello`, so that a daemon which is just leaving
  // never holds a request whose fate is unknown.
  hello,
  reply,
  error,
  progress,
  question,
  warning,
  debug,
  // From a command.
  request,
  cancel,
  answer,
  refusal,
  status,
  logs,
  stop,
};

struct Frame {
  Kind kind = Kind::hello;
  /// The request that it belongs to.
  int64_t id = 0;
  std::string head;
  std::string body;
};

void write_frame(io::Stream& stream, Frame frame);
/// Nothing once the peer is gone.
io::Task<std::optional<Frame>> read_frame(io::Reader& reader);

Frame request_frame(int64_t id, const backend::Request& request, const mcp::Caller& caller);
/// Also sets the caller's wishes.
backend::Request take_request(Frame frame, mcp::Caller& caller);

/// Secrets are removed on the way.
std::string encode_error(const Error& error);
Error decode_error(std::string_view text);

} // namespace daemons
