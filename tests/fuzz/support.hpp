#pragma once

#include "util/text.hpp"
#include "json/write.hpp"

#include <cstdio>
#include <cstdlib>

/// Stops the run, which makes libFuzzer save the input, unless the property holds.
#define REQUIRE(...)                                                                               \
  do {                                                                                             \
    if (!(__VA_ARGS__)) {                                                                          \
      std::fprintf(stderr, "%s:%d: broken property: %s\n", __FILE__, __LINE__, #__VA_ARGS__);      \
      std::abort();                                                                                \
    }                                                                                              \
  } while (false)

/// Starts the definition of a target, which sees its bytes as `input`.
#define FUZZ_TARGET(input)                                                                         \
  static void fuzz(std::string_view input);                                                        \
  extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {                        \
    fuzz({reinterpret_cast<const char*>(data), size});                                             \
    return 0;                                                                                      \
  }                                                                                                \
  static void fuzz(std::string_view input)

/// Removes the first line from the input and returns it.
inline std::string_view take_line(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

/// Equal down to the order of keys and the spelling of numbers.
inline bool same(const json::Value& a, const json::Value& b) {
  return json::write(a) == json::write(b);
}
