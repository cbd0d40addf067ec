#pragma once

#include <chrono>

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;
using Millis = std::chrono::milliseconds;

inline constexpr Deadline k_never = Deadline::max();

inline Deadline after(Millis duration) {
  return Clock::now() + duration;
}

inline Millis since(Clock::time_point start) {
  return std::chrono::duration_cast<Millis>(Clock::now() - start);
}
