#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/function_ref.h"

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

/// A file that is read a range at a time, so that it need never be in this memory whole.
class RangedFile {
 public:
  using Read = FunctionRef<void(size_t offset, std::span<uint8_t> out)>;

  RangedFile(size_t size, Read read) : size_(size), read_(read) {}
  RangedFile(ByteView whole) : size_(whole.size()), whole_(whole) {}
  RangedFile(const Bytes& whole) : RangedFile(ByteView(whole)) {}

  [[nodiscard]] size_t size() const { return size_; }
  /// The range must lie within the file.
  void read(size_t offset, std::span<uint8_t> out) const;
  /// The part of a range that lies within the file.
  [[nodiscard]] Bytes range(uint64_t offset, uint64_t length) const;

 private:
  size_t size_;
  ByteView whole_;
  std::optional<Read> read_;
};

/// The central directory. Fails when the entries would inflate past limits::kInflatedBytes.
std::vector<ZipEntry> list_zip(const RangedFile& archive);

/// An entry's content, checked against its size and CRC-32.
Bytes extract(const RangedFile& archive, const ZipEntry& entry);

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
  /// For a first member that is too large for this memory. Returns the record that goes before its
  /// stored content; what finish gives goes after.
  Bytes add_elsewhere(std::string_view name, size_t size, uint32_t crc);
  Bytes finish() &&;

 private:
  void add_records(std::string_view name, size_t size, size_t stored_size, uint32_t crc);

  Options options_;
  size_t elsewhere_ = 0;  // bytes of the archive that come before body_
  Bytes body_;
  Bytes directory_;
  size_t count_ = 0;
};

}  // namespace marrow
