#pragma once

#include "io/task.hpp"
#include "util/result.hpp"

#include <array>
#include <cstdint>
#include <vector>

namespace io {

/// An IP address. IPv4 is held in its mapped form, so that each address has one value.
struct Address {
  /// Dotted IPv4, or IPv6 without brackets.
  static std::optional<Address> parse(std::string_view text);

  bool is_ipv4() const;
  std::string text() const;

  std::array<uint8_t, 16> bytes{};
};

/// Every address of a host, the system's favourite first; never none. An IPv6 address may be
/// in brackets, as in a URL.
Task<Result<std::vector<Address>>> resolve(std::string host);

} // namespace io
