#include "io/file.hpp"

namespace io {

// Read rather than mapped, because Windows lets nobody replace a file while it is mapped.
Result<MappedFile> MappedFile::open(const std::string& path) {
  LET(std::string content, read_file(path, INT32_MAX));
  const auto owner = std::make_shared<std::string>(std::move(content));
  MappedFile mapped;
  mapped.m_size = owner->size();
  mapped.m_data = {owner, owner->data()};
  return mapped;
}

} // namespace io
