#pragma once

#include "config/server.hpp"
#include "io/stream.hpp"

namespace daemons {

/// Where one daemon lives.
struct Address {
  /// The daemon that commands start by themselves, for one identity.
  static Result<Address> pooled(const std::string& identity);
  /// The daemon of `--daemon` and `-s`, named after the config file.
  static Result<Address> explicit_for(const config::Entry& entry);
  /// Every daemon that may be running.
  static Result<std::vector<Address>> all();

  std::string socket;
  /// Held by the daemon for as long as it lives.
  std::string lock;
};

struct Greeted {
  /// Null if no daemon greeted us in time.
  io::StreamPtr stream;
  /// The daemon's config::entry_key().
  std::string entry_key;
};

io::Task<Greeted> dial(Address address, Deadline deadline);

} // namespace daemons
