#include "version.hpp"

#include <cstdio>

int main() {
  std::printf("mcp-cli %s\n", k_version);
}
