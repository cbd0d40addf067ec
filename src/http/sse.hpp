#pragma once

#include "util/deadline.hpp"
#include "util/result.hpp"

#include <vector>

namespace http {

struct Event {
  std::string type;
  std::string data;
};

/// Decodes a text/event-stream. The events are the same wherever the input is cut.
class EventParser {
public:
  explicit EventParser(size_t limit) : m_limit(limit) {}

  /// Returns the events that these bytes complete, leaving out those without data. Fails with
  /// payload_too_large as soon as one is over the limit.
  Result<std::vector<Event>> feed(std::string_view bytes);

  /// Drops an unfinished event when its connection has ended.
  void restart();

  /// The id of the last complete event, to resume from.
  const std::string& last_id() const { return m_last_id; }
  std::optional<Millis> retry() const { return m_retry; }

private:
  void end_line(std::vector<Event>& events);

  size_t m_limit;
  std::string m_line;
  Event m_event;
  bool m_has_data = false;
  bool m_after_return = false;
  bool m_first_line = true;
  std::string m_id;
  std::string m_last_id;
  std::optional<Millis> m_retry;
};

Error payload_too_large(size_t limit);

} // namespace http
