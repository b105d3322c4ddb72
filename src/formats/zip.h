#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/bytes.h"

namespace marrow {

namespace zip {
constexpr uint32_t kLocalSignature = 0x04034b50;
constexpr uint32_t kCentralSignature = 0x02014b50;
constexpr uint32_t kEndSignature = 0x06054b50;
constexpr uint16_t kStored = 0;
constexpr uint16_t kDeflated = 8;
constexpr uint16_t kZip64Field = 1;
constexpr uint32_t kSeeZip64 = 0xffffffff;
}  // namespace zip

struct ZipEntry {
  std::string name;
  uint16_t flags = 0;
  uint16_t method = 0;
  uint32_t crc = 0;
  uint64_t stored_size = 0;
  uint64_t size = 0;
  uint64_t header_offset = 0;
};

/// The central directory. Fails when the entries would inflate past limits::kInflatedBytes.
std::vector<ZipEntry> list_zip(ByteView archive);

/// An entry's content, checked against its size and CRC-32.
Bytes extract(ByteView archive, const ZipEntry& entry);

/// Equal input gives equal bytes: every entry is dated 1980-01-01.
class ZipWriter {
 public:
  struct Options {
    // deflate_raw, or null to store. As a pointer, it is linked only where it is used.
    Bytes (*deflate)(ByteView) = nullptr;
    bool zip64_headers = false;  // numpy gives every local header a zip64 field
  };

  explicit ZipWriter(Options options) : options_(options) {}

  void add(std::string_view name, ByteView content);
  Bytes finish() &&;

 private:
  Options options_;
  Bytes body_;
  Bytes directory_;
  size_t count_ = 0;
};

}  // namespace marrow
