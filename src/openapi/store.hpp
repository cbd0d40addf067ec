#pragma once

// The file format of a snapshot: a table of named byte ranges that can be searched in place.
//
//   "mcp-cli openapi snapshot 1\n"
//   the bytes that keys and values lie in; ranges may overlap
//   one row per key, sorted by key: key offset, key size, value offset, value size
//   the offset of the first row, and the number of rows
//
// Numbers have 32 bits, low byte first. A later version of the format must go on reading this one.

#include "util/result.hpp"

#include <cstdint>
#include <map>

namespace openapi {

class StoreWriter {
public:
  struct Range {
    uint32_t offset = 0;
    uint32_t size = 0;
  };

  StoreWriter();

  /// Makes earlier views invalid.
  Range append(std::string_view bytes);
  std::string_view view(Range range) const;
  /// The range of a part of a view.
  Range range_of(std::string_view part) const;

  void set(std::string key, Range value) { m_rows[std::move(key)] = value; }
  bool has(const std::string& key) const { return m_rows.contains(key); }
  std::string finish();

private:
  std::string m_bytes;
  std::map<std::string, Range> m_rows;
};

class Store {
public:
  /// The bytes must outlive the store. Damage past the checks made here stays in bounds.
  static Result<Store> open(std::string_view bytes);

  /// Empty if the key is missing.
  std::string_view operator[](std::string_view key) const;
  size_t size() const { return m_bytes.size(); }

private:
  /// The range that the two numbers at `offset` name.
  std::string_view range_at(size_t offset) const;

  std::string_view m_bytes;
  size_t m_first_row = 0;
  size_t m_rows = 0;
};

} // namespace openapi
