#include "io/file.hpp"
#include "io/open_file.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

namespace io {

Result<MappedFile> MappedFile::open(const std::string& path) {
  const OpenFile file(path, UV_FS_O_RDONLY);
  struct stat info {};
  if (file.get() < 0 || fstat(file.get(), &info) != 0)
    return fail(system_error("read " + path, file.get() < 0 ? file.get() : UV_EIO));
  MappedFile mapped;
  const size_t size = info.st_size;
  if (size == 0)
    return mapped;
  void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (data == MAP_FAILED)
    return fail(system_error("read " + path, uv_translate_sys_error(errno)));
  mapped.m_size = size;
  mapped.m_data.reset(static_cast<const char*>(data),
                      [size](const char* start) { munmap(const_cast<char*>(start), size); });
  return mapped;
}

} // namespace io
