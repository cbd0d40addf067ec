#include "io/address.hpp"

#include "io/loop.hpp"
#include "io/uv.hpp"

#include <algorithm>

namespace io {
namespace {

constexpr std::array<uint8_t, 12> k_ipv4_prefix = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};

struct Lookup {
  int status = 0;
  std::vector<Address> addresses;
};

/// Blocks. It has a loop of its own because libuv's pool runs only two lookups at a time, which
/// would let two slow names hold up every other.
Lookup look_up(const std::string& host) {
  uv_loop_t own_loop{};
  Lookup lookup{.status = uv_loop_init(&own_loop)};
  if (lookup.status != 0)
    return lookup;
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  uv_getaddrinfo_t request{};
  lookup.status = uv_getaddrinfo(&own_loop, &request, nullptr, host.c_str(), nullptr, &hints);
  for (const addrinfo* entry = request.addrinfo; entry; entry = entry->ai_next) {
    char text[64] = "";
    uv_ip_name(entry->ai_addr, text, sizeof text);
    if (const auto address = Address::parse(text))
      lookup.addresses.push_back(*address);
  }
  uv_freeaddrinfo(request.addrinfo);
  uv_loop_close(&own_loop);
  return lookup;
}

} // namespace

std::optional<Address> Address::parse(std::string_view text) {
  const std::string terminated(text);
  Address address;
  if (uv_inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 0)
    return address;
  uint8_t* ipv4 = std::copy(k_ipv4_prefix.begin(), k_ipv4_prefix.end(), address.bytes.data());
  if (uv_inet_pton(AF_INET, terminated.c_str(), ipv4) == 0)
    return address;
  return std::nullopt;
}

bool Address::is_ipv4() const {
  return std::equal(k_ipv4_prefix.begin(), k_ipv4_prefix.end(), bytes.begin());
}

std::string Address::text() const {
  char text[64] = "";
  if (is_ipv4())
    uv_inet_ntop(AF_INET, &bytes[k_ipv4_prefix.size()], text, sizeof text);
  else
    uv_inet_ntop(AF_INET6, bytes.data(), text, sizeof text);
  return text;
}

Task<Result<std::vector<Address>>> resolve(std::string host) {
  if (host.starts_with('['))
    host = host.substr(1, host.size() - 2);
  const auto lookup = std::make_shared<Lookup>();
  std::function<void()> work = [lookup, host] { *lookup = look_up(host); };
  co_await in_thread(std::move(work));
  if (lookup->addresses.empty())
    co_return fail(
        system_error("resolve " + host, lookup->status ? lookup->status : UV_EAI_NODATA));
  co_return std::move(lookup->addresses);
}

} // namespace io
