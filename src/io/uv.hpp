#pragma once

// For the few files that use libuv directly.

#include "util/result.hpp"

#include <uv.h>

#include <memory>

namespace io {

uv_loop_t* loop();

/// libuv frees a handle only in a later turn of the loop; no callback runs in between.
struct CloseHandle {
  template <class T>
  void operator()(T* handle) const {
    uv_close(reinterpret_cast<uv_handle_t*>(handle),
             [](uv_handle_t* closed) { delete reinterpret_cast<T*>(closed); });
  }
};

/// Owns a libuv handle, which must have been initialised by the time it is dropped.
template <class T>
using Handle = std::unique_ptr<T, CloseHandle>;

/// "Cannot WHAT: reason", as file_not_found or io_error.
Error system_error(std::string_view what, int uv_status);

} // namespace io
