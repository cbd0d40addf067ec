#include "io/group.hpp"

namespace io {

void TaskGroup::spawn(Task<void> task) {
  const auto place = m_running.emplace(m_running.end());
  *place = supervise(std::move(task), place);
  place->start();
}

Task<void> TaskGroup::supervise(Task<void> task, Tasks::iterator place) {
  co_await task;
  task = {};
  // A task cannot destroy itself, so each one that finishes clears away the one before.
  m_finished.clear();
  m_finished.splice(m_finished.end(), m_running, place);
  m_one_finished.notify();
}

void TaskGroup::cancel() {
  while (!m_running.empty()) {
    const Task<void> task = std::move(m_running.back());
    m_running.pop_back();
  }
  m_one_finished.notify();
}

Task<bool> TaskGroup::join(size_t most, Deadline deadline) {
  for (bool in_time = true; in_time && size() > most;)
    in_time = co_await m_one_finished.wait(deadline);
  co_return size() <= most;
}

Task<Turns::Turn> Turns::take() {
  while (m_taken)
    co_await m_released.wait();
  m_taken = true;
  co_return Turn(this);
}

Turns::Turn::~Turn() {
  if (m_turns) {
    m_turns->m_taken = false;
    m_turns->m_released.notify();
  }
}

} // namespace io
