#pragma once

// The process's surroundings.

#include "util/result.hpp"

#include <cstdint>
#include <vector>

namespace io {

/// The first thing that main() does. Returns the arguments after the program's name, as UTF-8.
std::vector<std::string> start_program(int argc, char** argv);

std::optional<std::string> get_env(const std::string& name);
/// Every variable, as NAME=VALUE.
std::vector<std::string> environment();

std::string current_directory();
std::string home_directory();
const std::string& executable_path();
/// The file that running `command` in `directory` would start, given this value of PATH.
std::optional<std::string> find_program(const std::string& command, std::string_view search_path,
                                        const std::string& directory);

// This program's own folders; these three may not exist yet.
/// What can be made again.
std::string cache_directory();
/// What must be kept, such as tokens and snapshots.
std::string data_directory();
/// The folder of the user's mcp_servers.json.
std::string config_directory();

/// A folder for sockets and locks that only this user can enter, with a path short enough for a
/// socket. Created as needed.
Result<std::string> runtime_directory();
/// The address of the local socket `name` in a runtime directory.
std::string socket_path(const std::string& directory, std::string_view name);

int process_id();
std::string random_bytes(size_t count);
/// Gives freed memory back to the system.
void release_memory();

} // namespace io
