#include "openapi/store.hpp"

namespace openapi {
namespace {

constexpr std::string_view k_format = "mcp-cli openapi snapshot ";
constexpr std::string_view k_format_version = "1\n";
constexpr size_t k_pair_size = 8;
constexpr size_t k_row_size = 2 * k_pair_size;

void append_pair(std::string& out, uint32_t first, uint32_t second) {
  for (const uint32_t number : {first, second})
    for (int shift = 0; shift < 32; shift += 8)
      out += static_cast<char>(number >> shift);
}

size_t number_at(std::string_view bytes, size_t offset) {
  size_t number = 0;
  for (size_t i = 4; i-- > 0;)
    number = number << 8 | static_cast<unsigned char>(bytes[offset + i]);
  return number;
}

} // namespace

StoreWriter::StoreWriter() {
  m_bytes.append(k_format).append(k_format_version);
}

StoreWriter::Range StoreWriter::append(std::string_view bytes) {
  // Room for the small things that follow a large one, which would otherwise move it again.
  if (const size_t needed = m_bytes.size() + bytes.size(); needed > m_bytes.capacity())
    m_bytes.reserve(2 * needed);
  m_bytes += bytes;
  return range_of(std::string_view(m_bytes).substr(m_bytes.size() - bytes.size()));
}

std::string_view StoreWriter::view(Range range) const {
  return std::string_view(m_bytes).substr(range.offset, range.size);
}

StoreWriter::Range StoreWriter::range_of(std::string_view part) const {
  if (part.empty())
    return {};
  return {static_cast<uint32_t>(part.data() - m_bytes.data()), static_cast<uint32_t>(part.size())};
}

std::string StoreWriter::finish() {
  std::string table;
  for (const auto& [key, value] : m_rows) {
    const Range name = append(key);
    append_pair(table, name.offset, name.size);
    append_pair(table, value.offset, value.size);
  }
  append_pair(table, m_bytes.size(), m_rows.size());
  m_bytes += table;
  return std::move(m_bytes);
}

Result<Store> Store::open(std::string_view bytes) {
  if (!bytes.starts_with(k_format))
    return fail(Code::invalid_openapi, "The snapshot is damaged");
  if (!bytes.substr(k_format.size()).starts_with(k_format_version))
    return fail(Code::invalid_openapi, "The snapshot was written by a newer mcp-cli");
  Store store;
  store.m_bytes = bytes;
  store.m_first_row = number_at(bytes, bytes.size() - k_pair_size);
  store.m_rows = number_at(bytes, bytes.size() - k_pair_size / 2);
  if (store.m_first_row + store.m_rows * k_row_size + k_pair_size != bytes.size())
    return fail(Code::invalid_openapi, "The snapshot is damaged");
  return store;
}

std::string_view Store::range_at(size_t offset) const {
  return m_bytes.substr(std::min(number_at(m_bytes, offset), m_bytes.size()),
                        number_at(m_bytes, offset + k_pair_size / 2));
}

std::string_view Store::operator[](std::string_view key) const {
  for (size_t low = 0, high = m_rows; low < high;) {
    const size_t middle = (low + high) / 2;
    const size_t row = m_first_row + middle * k_row_size;
    const int order = range_at(row).compare(key);
    if (order == 0)
      return range_at(row + k_pair_size);
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return {};
}

} // namespace openapi
