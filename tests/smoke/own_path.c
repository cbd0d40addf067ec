// Preloaded under qemu-user. Tells the program that its executable is OWN_PATH, a script that starts
// the emulator, so that the kernel needs no handler for foreign executables.

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// The servers that the program starts are native, and could not load this library.
__attribute__((constructor)) static void leave_environment(void) {
  unsetenv("LD_PRELOAD");
}

ssize_t readlink(const char* path, char* buffer, size_t size) {
  if (strcmp(path, "/proc/self/exe") != 0)
    return readlinkat(AT_FDCWD, path, buffer, size);
  return stpncpy(buffer, OWN_PATH, size) - buffer;
}
