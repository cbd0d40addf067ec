#pragma once

// What the *_windows.cpp files share.

#include "io/uv.hpp"

#include <string>

namespace io::windows {

std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

/// The calling thread's last error, as a libuv status.
inline int last_status() {
  return uv_translate_sys_error(static_cast<int>(GetLastError()));
}

/// Who a process runs as. The same user, elevated, counts as somebody else.
struct Account {
  /// Empty if the process cannot be inspected.
  std::string sid;
  bool elevated = false;

  bool operator==(const Account&) const = default;
};

Account account_of(HANDLE process);
const Account& own_account();
std::string sid_text(PSID sid);

struct Free {
  void operator()(void* memory) const { LocalFree(memory); }
};

struct Close {
  void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};

/// Owns memory that the system has handed out.
using Local = std::unique_ptr<void, Free>;
/// Owns a handle that is null on failure.
using Owned = std::unique_ptr<void, Close>;

} // namespace io::windows
