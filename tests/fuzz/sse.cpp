// Any bytes as an event stream: where they are cut changes nothing, and the limit holds.

#include "http/sse.hpp"

#include "support.hpp"

namespace {

constexpr size_t k_no_limit = 1 << 20;
constexpr size_t k_small_limit = 32;

/// The events as a stream in its plainest spelling; nothing if they were refused.
std::optional<std::string> decode(http::EventParser& parser, std::string_view input, size_t step) {
  std::string stream;
  for (size_t at = 0; at < input.size(); at += step) {
    const auto events = parser.feed(input.substr(at, step));
    if (!events) {
      REQUIRE(events.error().code == Code::payload_too_large);
      return std::nullopt;
    }
    for (const auto& [type, data] : *events) {
      REQUIRE(!type.empty() && !data.empty());
      REQUIRE(type.find_first_of("\r\n") == type.npos && !util::contains(data, "\r"));
      util::append(stream, "event: ", type, "\ndata: ", util::replace_all(data, "\n", "\ndata: "),
                   "\n\n");
    }
  }
  return stream;
}

} // namespace

FUZZ_TARGET(input) {
  http::EventParser whole(k_no_limit);
  const std::string events = decode(whole, input, k_no_limit).value();
  for (const size_t step : {1, 7}) {
    http::EventParser cut(k_no_limit);
    REQUIRE(decode(cut, input, step) == events);
    REQUIRE(cut.last_id() == whole.last_id() && cut.retry() == whole.retry());
  }

  // Nothing of an unfinished event reaches the next connection.
  const std::string id = whole.last_id();
  whole.restart();
  REQUIRE(decode(whole, events, k_no_limit) == events && whole.last_id() == id);

  http::EventParser tight(k_small_limit), tight_cut(k_small_limit);
  const auto limited = decode(tight, input, k_no_limit);
  REQUIRE(limited == decode(tight_cut, input, 3));
  REQUIRE(!limited || limited == events);
}
