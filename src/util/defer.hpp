#pragma once

#include <utility>

namespace util {

/// Runs a function when its scope ends, which includes the cancellation of a coroutine.
template <class F>
class Defer {
public:
  explicit Defer(F action) : m_action(std::move(action)) {}
  Defer(const Defer&) = delete;
  Defer& operator=(const Defer&) = delete;
  ~Defer() { m_action(); }

private:
  F m_action;
};

} // namespace util
