#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

/// The folder of third-party test data: $MCP_CLI_DATA, else ../shared/data beside the checkout,
/// from whose root the tests run.
inline std::string data_directory() {
  const char* given = std::getenv("MCP_CLI_DATA");
  return given ? given : "../shared/data";
}

/// Skips the test where the data is absent, except in CI, where that is a failure.
#define REQUIRE_DATA()                                                                             \
  if (!std::filesystem::exists(data_directory())) {                                                \
    ASSERT_EQ(std::getenv("CI"), nullptr) << data_directory() << " is missing";                    \
    GTEST_SKIP() << data_directory() << " is missing";                                             \
  }
