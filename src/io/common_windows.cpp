#include "io/common_windows.hpp"

#include <sddl.h>

namespace io::windows {

std::wstring widen(std::string_view text) {
  const int size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrow(std::wstring_view text) {
  const int size = static_cast<int>(text.size());
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(
      WideCharToMultiByte(CP_UTF8, 0, text.data(), size, bytes.data(), 3 * size, nullptr, nullptr));
  return bytes;
}

std::string sid_text(PSID sid) {
  char* text = nullptr;
  if (!ConvertSidToStringSidA(sid, &text))
    return "";
  const Local owner(text);
  return text;
}

Account account_of(HANDLE process) {
  HANDLE token = nullptr;
  if (!OpenProcessToken(process, TOKEN_QUERY, &token))
    return {};
  const Owned owner(token);
  struct {
    TOKEN_USER token;
    BYTE sid[SECURITY_MAX_SID_SIZE];
  } user{};
  TOKEN_ELEVATION elevation{};
  DWORD size = 0;
  if (!GetTokenInformation(token, TokenUser, &user, sizeof user, &size) ||
      !GetTokenInformation(token, TokenElevation, &elevation, sizeof elevation, &size))
    return {};
  return {sid_text(user.token.User.Sid), elevation.TokenIsElevated != 0};
}

const Account& own_account() {
  static const Account account = account_of(GetCurrentProcess());
  return account;
}

} // namespace io::windows
