#pragma once

#include "io/task.hpp"
#include "util/result.hpp"

namespace io {

/// Buffered input. One coroutine reads at a time; a cancelled read loses nothing.
class Reader {
public:
  virtual ~Reader() = default;

  /// Waits for more bytes. False at the end of the input, which a broken connection also is.
  virtual Task<bool> fill() = 0;

  std::string_view buffered() const { return std::string_view(m_buffer).substr(m_start); }
  void consume(size_t size);
  /// Removes and returns the first `size` buffered bytes.
  std::string take(size_t size);

  /// The next line without its LF or CRLF; nothing at the end. A line over `limit` bytes gives
  /// limit_exceeded and stays buffered: see skip_line().
  Task<Result<std::optional<std::string>>> read_line(size_t limit);
  /// Discards the current line, and returns at most `keep` of its last bytes.
  Task<std::string> skip_line(size_t keep = 0);
  /// Exactly `size` bytes; nothing if the input ends first.
  Task<std::optional<std::string>> read_exactly(size_t size);
  /// Everything up to the end, or limit_exceeded.
  Task<Result<std::string>> read_all(size_t limit);

protected:
  void append(std::string_view bytes);

private:
  std::string m_buffer;
  size_t m_start = 0;
};

} // namespace io
