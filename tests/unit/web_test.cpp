// The address guard and the limits as pure functions: nothing here opens a connection.

#include "web/rate_limit.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace {

using http::Scope;

io::Address address(std::string_view text) {
  const auto parsed = io::Address::parse(text);
  EXPECT_TRUE(parsed) << text;
  return parsed.value_or(io::Address());
}

void expect_scope(Scope scope, std::initializer_list<std::string> texts) {
  for (const std::string& text : texts) {
    EXPECT_EQ(http::scope_of(address(text)), scope) << text;
    if (address(text).is_ipv4()) {
      EXPECT_EQ(http::scope_of(address("::ffff:" + text)), scope) << text;
      EXPECT_EQ(http::scope_of(address("64:ff9b::" + text)), scope) << text;
    }
  }
}

TEST(AddressGuard, KnowsBothEdgesOfEachRange) {
  expect_scope(Scope::loopback, {"127.0.0.0", "127.255.255.255", "::1", "0:0:0:0:0:0:0:1"});
  expect_scope(Scope::private_network,
               {"10.0.0.0", "10.255.255.255", "172.16.0.0", "172.31.255.255", "192.168.0.0",
                "192.168.255.255", "100.64.0.0", "100.127.255.255", "fc00::", "FDFF::1"});
  expect_scope(Scope::reserved,
               {"0.0.0.0",         "0.255.255.255",   "169.254.0.0",     "169.254.169.254",
                "100.100.100.200", "168.63.129.16",   "192.0.0.192",     "192.0.2.1",
                "198.19.255.255",  "224.0.0.1",       "255.255.255.255", "::",
                "::7f00:1",        "::ffff:0:7f00:1", "64:ff9b:1::1",    "fe80::1",
                "fec0::1",         "ff02::1",         "fd00:ec2::254",   "2001::1",
                "2001:db8::1",     "2002:7f00:1::"});
  expect_scope(Scope::internet,
               {"1.0.0.0", "9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0",
                "126.255.255.255", "128.0.0.0", "169.255.0.0", "172.15.255.255", "172.32.0.0",
                "192.169.0.0", "198.20.0.0", "223.255.255.255", "2001:200::", "2a00::1"});
}

TEST(AddressGuard, OneForbiddenAddressCondemnsAHostWithoutBeingRevealed) {
  const http::AddressGuard guard(false);
  EXPECT_EQ(guard.judge("a", {address("2a00::1"), address("11.0.0.1")}), "2a00::1");
  const auto mixed = guard.judge("a", {address("11.0.0.1"), address("10.1.2.3")});
  ASSERT_FALSE(mixed);
  EXPECT_EQ(mixed.error().code, Code::address_blocked);
  EXPECT_EQ(mixed.error().message.find("10.1"), std::string::npos);
}

TEST(AddressGuard, AllowingPrivateNetworksStillRefusesMetadata) {
  const http::AddressGuard guard(true);
  EXPECT_EQ(guard.judge("a", {address("::ffff:a01:203")}), "10.1.2.3");
  EXPECT_EQ(guard.judge("a", {address("::1"), address("127.0.0.1")}), "127.0.0.1");
  for (const char* text : {"169.254.169.254", "100.100.100.200", "fd00:ec2::254", "0.0.0.0"})
    EXPECT_FALSE(guard.judge("a", {address(text)})) << text;
}

TEST(AddressRange, RefusesWhatIsNoRange) {
  for (const char* text :
       {"", "proxy", "10.0.0.0/", "10.0.0.0/33", "::/129", "10.0.0.0/-1", "10.1"})
    EXPECT_FALSE(http::AddressRange::parse(text)) << text;
}

TEST(ClientAddress, BelievesOnlyWhatTrustedProxiesAdded) {
  const auto client = [](std::string peer, std::string forwarded) {
    http::Incoming request{.peer = std::move(peer)};
    request.headers.add("x-forwarded-for", std::move(forwarded));
    return web::client_of(request, {{address("10.0.0.0"), 96 + 8}});
  };
  EXPECT_EQ(client("192.0.2.1", "192.0.2.2"), "192.0.2.1");
  EXPECT_EQ(client("10.0.0.1", "192.0.2.9, 192.0.2.2"), "192.0.2.2");
  EXPECT_EQ(client("::ffff:10.0.0.1", "192.0.2.9,192.0.2.2:4711, 10.0.0.2"), "192.0.2.2");
  EXPECT_EQ(client("10.0.0.1", "192.0.2.9, unknown"), "10.0.0.1");
  EXPECT_EQ(client("10.0.0.1", ""), "10.0.0.1");
  EXPECT_EQ(client("10.0.0.1", "[2001:db8:1:2:3:4:5:6]:4711"), "2001:db8:1:2::");
}

TEST(SlidingWindow, AgreesWithCountingTheLastMinute) {
  constexpr Millis k_minute{60'000};
  std::mt19937 random(7);
  web::SlidingWindow window(3);
  std::map<std::string, std::vector<Clock::time_point>> admitted;
  Clock::time_point now;
  int refused = 0;
  for (int i = 0; i < 3000; ++i) {
    now += std::chrono::seconds(random() % 12);
    const std::string client(1, "abcd"[random() % 4]);
    auto& times = admitted[client];
    std::erase_if(times, [&](auto time) { return time + k_minute <= now; });
    const bool has_room = times.size() < 3;
    ASSERT_EQ(window.wait(client, now), has_room ? Millis() : times.front() + k_minute - now);
    refused += !has_room;
    if (has_room) {
      window.count(client, now);
      times.push_back(now);
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(RedisAddress, ReadsEachPartOfTheUrl) {
  const auto full = web::RedisAddress::parse("redis://me:p%40ss:w@rd@[::1]:80/2");
  ASSERT_TRUE(full);
  EXPECT_EQ(std::tie(full->user, full->password, full->host, full->port, full->database),
            std::make_tuple("me", "p@ss:w@rd", "[::1]", 80, "2"));
  EXPECT_EQ(web::RedisAddress::parse("redis://cache").value().port, 6379);
  for (const char* url : {"cache:6379", "rediss://cache", "redis://", "redis://cache/x"})
    EXPECT_FALSE(web::RedisAddress::parse(url)) << url;
}

} // namespace
