#include "web/rate_limit.hpp"

#include "io/system.hpp"
#include "util/encoding.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace web {
namespace {

constexpr Millis k_window{60'000};
constexpr Millis k_redis_patience{1000};
constexpr Millis k_redis_rest{2000};

/// Takes the client's key, then the limit, the window and a name for this event. It uses Redis's
/// clock, since those of the instances may disagree.
constexpr const char* k_script = R"(
local key, most, window, event = KEYS[1], tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZREMRANGEBYSCORE', key, '-inf', now - window)
if redis.call('ZCARD', key) >= most then
  return redis.call('ZRANGE', key, -most, -most, 'WITHSCORES')[2] + window - now
end
redis.call('ZADD', key, now, event)
redis.call('PEXPIRE', key, window)
return 0
)";

/// Some proxies add the client's port.
std::optional<io::Address> forwarded_address(std::string_view text) {
  if (const auto address = io::Address::parse(text))
    return address;
  return io::Address::parse(text.starts_with('[') ? text.substr(1, text.find(']') - 1)
                                                  : text.substr(0, text.find(':')));
}

} // namespace

std::string client_of(const http::Incoming& request,
                      const std::vector<http::AddressRange>& trusted_proxies) {
  io::Address client = io::Address::parse(request.peer).value_or(io::Address());
  const std::string forwarded = request.headers.get("X-Forwarded-For").value_or("");
  for (auto hops = util::split(forwarded, ','); !hops.empty(); hops.pop_back()) {
    const auto earlier = forwarded_address(util::trim(hops.back()));
    if (!earlier || !http::lies_in(trusted_proxies, client))
      break;
    client = *earlier;
  }
  if (!client.is_ipv4())
    std::fill(client.bytes.begin() + 8, client.bytes.end(), 0);
  return client.text();
}

Millis SlidingWindow::wait(const std::string& client, Clock::time_point now) {
  for (; !m_order.empty() && m_order.front()->second.front() + k_window <= now;
       m_order.pop_front()) {
    m_order.front()->second.pop_front();
    if (m_order.front()->second.empty())
      m_events.erase(m_order.front());
  }
  const auto found = m_events.find(client);
  if (found == m_events.end() || found->second.size() < m_most)
    return {};
  return std::chrono::ceil<Millis>(found->second.front() + k_window - now);
}

void SlidingWindow::count(const std::string& client, Clock::time_point now) {
  m_order.push_back(m_events.try_emplace(client).first);
  m_order.back()->second.push_back(now);
}

RateLimit::RateLimit(int most, const std::optional<RedisAddress>& redis, Log log)
    : m_most(most), m_own(most), m_log(std::move(log)) {
  if (redis)
    m_redis.emplace(*redis);
}

io::Task<Millis> RateLimit::take(std::string client) {
  // The own window is kept all along, so that it is ready when Redis goes away.
  Millis wait = m_own.wait(client, Clock::now());
  if (wait == Millis())
    wait = co_await take_shared(client);
  // Other requests may have been counted meanwhile.
  wait = std::max(wait, m_own.wait(client, Clock::now()));
  if (wait == Millis())
    m_own.count(client, Clock::now());
  co_return wait;
}

io::Task<Millis> RateLimit::take_shared(std::string client) {
  if (!m_redis || (m_next_attempt && Clock::now() < *m_next_attempt))
    co_return Millis();
  Redis::Command command = {"EVAL",
                            k_script,
                            "1",
                            "mcp-cli:web:v1:rate:" + client,
                            util::cat(m_most),
                            util::cat(k_window.count()),
                            util::hex(io::random_bytes(8))};
  const auto reply = co_await io::within(after(k_redis_patience), m_redis->run(std::move(command)));
  if (reply && *reply) {
    if (std::exchange(m_next_attempt, std::nullopt))
      m_log("Redis is back, and the rate limit is shared again");
    co_return Millis(**reply);
  }
  if (!std::exchange(m_next_attempt, after(k_redis_rest)))
    m_log("Redis is unavailable, so this instance applies its own rate limit: " +
          (reply ? reply->error().message : "No answer in time"));
  co_return Millis();
}

} // namespace web
