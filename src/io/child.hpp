#pragma once

#include "io/loop.hpp"
#include "io/uv.hpp"

#include <vector>

namespace io {

/// A direct child in a session of its own, which goes on running when this object is dropped.
class Child {
public:
  struct Options {
    /// The program, then its arguments.
    std::vector<std::string> command;
    /// NAME=VALUE; ours if absent.
    std::optional<std::vector<std::string>> environment;
    std::string directory;
    /// Our descriptors that become the child's 0, 1, 2, ...; -1 stands for the null device.
    std::vector<int> descriptors;
    /// Started by a keeper, which stays until it has ended.
    bool is_kept = false;
  };

  Result<void> start(Options options);
  bool exited() const { return m_exited; }
  /// Gives false if the deadline came first.
  Task<bool> wait(Deadline deadline = k_never);
  /// The exit status, or minus the signal that ended it.
  int status() const { return m_status; }
  uv_process_t* handle() const { return m_process.get(); }

private:
  Handle<uv_process_t> m_process;
  Condition m_exit;
  bool m_exited = false;
  int m_status = 0;
};

/// The two descriptors of a pipe, closed unless they are released.
struct Pipe {
  /// The ends that become Streams. The others block, as other programs expect.
  enum class Streams { reading, writing, both };

  explicit Pipe(Streams streams);
  Pipe(const Pipe&) = delete;
  ~Pipe();
  bool is_open() const { return read_end >= 0; }

  int read_end = -1;
  int write_end = -1;
};

} // namespace io
