#include "io/system.hpp"

#include "io/file.hpp"
#include "util/encoding.hpp"
#include "util/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <csignal>

namespace io {
namespace {

/// Leaves room for a socket's name within the 104 bytes that macOS allows.
constexpr size_t k_longest_runtime_directory = 70;

std::optional<std::string> directory_variable(const char* name) {
  auto value = get_env(name);
  return value && is_absolute(*value) ? value : std::nullopt;
}

std::string xdg_directory(const char* variable, std::string_view in_home) {
  return join_path(directory_variable(variable).value_or(join_path(home_directory(), in_home)),
                   "mcp-cli");
}

bool is_private_directory(const std::string& path) {
  struct stat info {};
  return lstat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == geteuid() &&
         (info.st_mode & 077) == 0;
}

} // namespace

std::vector<std::string> start_program(int argc, char** argv) {
  // Both then come back as errors from write().
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Otherwise the first file that we open would take the place of a closed standard stream.
  for (int descriptor = 0; descriptor <= 2; ++descriptor)
    if (fcntl(descriptor, F_GETFD) < 0)
      open("/dev/null", O_RDONLY); // Writing must still fail.
  return {argv + 1, argv + argc};
}

std::optional<std::string> find_program(const std::string& command, std::string_view search_path,
                                        const std::string& directory) {
  for (const std::string_view folder :
       util::split(util::contains(command, "/") ? "" : search_path, ':')) {
    std::string path = join_path(directory, join_path(folder, command));
    if (const auto info = file_info(path); info && info->is_executable && !info->is_directory)
      return path;
  }
  return std::nullopt;
}

std::string cache_directory() {
  return xdg_directory("XDG_CACHE_HOME", ".cache");
}

std::string data_directory() {
  return xdg_directory("XDG_DATA_HOME", ".local/share");
}

Result<std::string> runtime_directory() {
  const std::string own = util::cat("mcp-cli-", geteuid());
  std::string path = directory_variable("XDG_RUNTIME_DIR").value_or("");
  if (path.size() <= k_longest_runtime_directory && is_private_directory(path))
    return path;
  path = join_path(file_info(path) ? path : directory_variable("TMPDIR").value_or("/tmp"), own);
  if (path.size() > k_longest_runtime_directory)
    path = util::cat("/tmp/", own, '-', util::hex(util::sha256(path).substr(0, 6)));
  if (is_private_directory(path))
    return path;
  TRY(make_directories(path));
  if (!is_private_directory(path))
    return fail(Code::io_error, path + " is not a folder that only you can enter", "",
                "Remove it, or set XDG_RUNTIME_DIR to a private folder");
  return path;
}

std::string socket_path(const std::string& directory, std::string_view name) {
  return util::cat(directory, '/', name, ".sock");
}

void release_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

} // namespace io
