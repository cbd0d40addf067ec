#pragma once

#include "check/conversation.hpp"

namespace check {

struct Patience {
  /// For what a client cannot do without.
  Millis full;
  /// For requests that a server may well ignore.
  Millis brief;
};

/// Reads the lists and tries the server's duties, under the revision that `era` has agreed on.
io::Task<void> examine(Conversation& conversation, mcp::TransportKind kind, Era& era,
                       Patience patience);

/// Connects, finds the transport and the revisions, and examines each era.
io::Task<void> gather(mcp::Endpoint endpoint, Millis timeout, Evidence& evidence);

} // namespace check
