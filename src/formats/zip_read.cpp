#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "formats/zip.h"

namespace marrow {
namespace {

constexpr uint32_t kZip64LocatorSignature = 0x07064b50;
constexpr uint32_t kZip64EndSignature = 0x06064b50;
constexpr size_t kEndRecordBytes = 22;
constexpr size_t kZip64LocatorBytes = 20;
constexpr size_t kMaxCommentBytes = 0xffff;
constexpr size_t kZip64EndBytes = 56;

/// Reads fields in order, and fails rather than pass the end.
class FieldReader {
 public:
  /// `start` is where the bytes lie in the file, for messages.
  FieldReader(ByteView bytes, uint64_t start, const char* what)
      : bytes_(bytes), start_(start), what_(what) {}

  ByteView take(uint64_t count) {
    if (count > bytes_.size() - offset_) {
      fail("bad-npz",
           {what_, " runs past its end at byte ", start_ + offset_, "; the file is damaged."});
    }
    offset_ += count;
    return bytes_.subspan(static_cast<size_t>(offset_ - count), static_cast<size_t>(count));
  }

  template <class T>
  T next() {
    return load_unaligned<T>(take(sizeof(T)).data());
  }

  void expect_signature(uint32_t signature) {
    if (next<uint32_t>() != signature) {
      fail("bad-npz",
           {what_, " is missing at byte ", start_ + offset_ - 4, "; the file is damaged."});
    }
  }

  [[nodiscard]] uint64_t remaining() const { return bytes_.size() - offset_; }

 private:
  ByteView bytes_;
  uint64_t start_;
  uint64_t offset_ = 0;
  const char* what_;
};

/// Its place in `tail`, which is the end of the archive.
size_t find_end_record(const RangedFile& archive, ByteView tail) {
  for (size_t back = kEndRecordBytes; back <= tail.size(); ++back) {
    const size_t at = tail.size() - back;
    if (load_unaligned<uint32_t>(&tail[at]) == zip::kEndSignature) return at;
  }
  if (as_text(archive.range(0, 2)) == "PK") {
    fail("bad-npz", {"the archive ends at byte ", archive.size(),
                     " with no zip directory. The file looks cut off."});
  }
  fail("bad-npz", {"byte 0: the zip signature is missing, so this is not an npz archive."});
}

struct Directory {
  uint64_t count;
  uint64_t offset;
};

Directory locate_directory(const RangedFile& archive) {
  const size_t length =
      std::min(archive.size(), kZip64LocatorBytes + kEndRecordBytes + kMaxCommentBytes);
  const Bytes tail = archive.range(archive.size() - length, length);
  const size_t end = find_end_record(archive, tail);
  if (end >= kZip64LocatorBytes &&
      load_unaligned<uint32_t>(&tail[end - kZip64LocatorBytes]) == kZip64LocatorSignature) {
    const auto start = load_unaligned<uint64_t>(&tail[end - 12]);
    const Bytes bytes = archive.range(start, kZip64EndBytes);
    FieldReader record(bytes, start, "the zip64 record");
    record.expect_signature(kZip64EndSignature);
    record.take(28);  // its size, versions and disk numbers
    const auto count = record.next<uint64_t>();
    record.take(8);  // the directory's size
    return {count, record.next<uint64_t>()};
  }
  return {load_unaligned<uint16_t>(&tail[end + 10]), load_unaligned<uint32_t>(&tail[end + 16])};
}

void read_zip64_fields(ByteView extra, ZipEntry& entry) {
  for (FieldReader fields(extra, 0, "a zip extra field"); fields.remaining() >= 4;) {
    const auto id = fields.next<uint16_t>();
    FieldReader field(fields.take(fields.next<uint16_t>()), 0, "a zip64 field");
    if (id != zip::kZip64Field) continue;
    for (uint64_t* value : {&entry.size, &entry.stored_size, &entry.header_offset}) {
      if (*value == zip::kSeeZip64) *value = field.next<uint64_t>();
    }
  }
}

ZipEntry read_entry(FieldReader& directory) {
  ZipEntry entry;
  directory.expect_signature(zip::kCentralSignature);
  directory.take(4);  // versions
  entry.flags = directory.next<uint16_t>();
  entry.method = directory.next<uint16_t>();
  directory.take(4);  // time and date
  entry.crc = directory.next<uint32_t>();
  entry.stored_size = directory.next<uint32_t>();
  entry.size = directory.next<uint32_t>();
  const auto name_length = directory.next<uint16_t>();
  const auto extra_length = directory.next<uint16_t>();
  const auto comment_length = directory.next<uint16_t>();
  directory.take(8);  // disk and attributes
  entry.header_offset = directory.next<uint32_t>();
  entry.name = as_text(directory.take(name_length));
  read_zip64_fields(directory.take(extra_length), entry);
  directory.take(comment_length);
  return entry;
}

}  // namespace

void RangedFile::read(size_t offset, std::span<uint8_t> out) const {
  if (read_) {
    (*read_)(offset, out);
  } else {
    std::ranges::copy(whole_.subspan(offset, out.size()), out.begin());
  }
}

Bytes RangedFile::range(uint64_t offset, uint64_t length) const {
  if (offset >= size_) return {};
  Bytes bytes(static_cast<size_t>(std::min(length, size_ - offset)));
  read(static_cast<size_t>(offset), bytes);
  return bytes;
}

std::vector<ZipEntry> list_zip(const RangedFile& archive) {
  check_limit(archive.size(), limits::kFileBytes, "the file's size in bytes");
  const Directory location = locate_directory(archive);
  check_limit(static_cast<double>(location.count), limits::kArchiveMembers, "the member count");
  const Bytes listing = archive.range(location.offset, archive.size());
  FieldReader directory(listing, location.offset, "the zip directory");
  std::vector<ZipEntry> entries;
  double total = 0;
  while (entries.size() < location.count) {
    entries.push_back(read_entry(directory));
    // Members may overlap, so that a small file has one long stream read again and again.
    total += static_cast<double>(std::max(entries.back().size, entries.back().stored_size));
    check_limit(
        total, limits::kInflatedBytes,
        join({"the inflated size in bytes, up to member ", quote(entries.back().name), ","}));
  }
  return entries;
}

}  // namespace marrow
