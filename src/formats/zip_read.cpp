#include "base/error.h"
#include "base/limits.h"
#include "formats/deflate.h"
#include "formats/zip.h"

namespace marrow {
namespace {

constexpr uint32_t kZip64LocatorSignature = 0x07064b50;
constexpr uint32_t kZip64EndSignature = 0x06064b50;
constexpr size_t kEndRecordBytes = 22;
constexpr size_t kZip64LocatorBytes = 20;
constexpr size_t kMaxCommentBytes = 0xffff;
constexpr uint16_t kEncryptedOrPatched = 0x61;
constexpr uint64_t kMaxDeflateRatio = 1032;

/// Reads fields in order, and fails rather than pass the end.
class FieldReader {
 public:
  FieldReader(ByteView bytes, uint64_t offset, const char* what)
      : bytes_(bytes), offset_(offset), what_(what) {}

  ByteView take(uint64_t count) {
    if (offset_ > bytes_.size() || count > bytes_.size() - offset_) {
      fail("bad-npz", {what_, " runs past its end at byte ", offset_, "; the file is damaged."});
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
      fail("bad-npz", {what_, " is missing at byte ", offset_ - 4, "; the file is damaged."});
    }
  }

  [[nodiscard]] uint64_t remaining() const { return bytes_.size() - offset_; }

 private:
  ByteView bytes_;
  uint64_t offset_;
  const char* what_;
};

size_t find_end_record(ByteView archive) {
  for (size_t back = kEndRecordBytes;
       back <= std::min(archive.size(), kEndRecordBytes + kMaxCommentBytes); ++back) {
    const size_t at = archive.size() - back;
    if (load_unaligned<uint32_t>(&archive[at]) == zip::kEndSignature) return at;
  }
  if (as_text(archive).starts_with("PK")) {
    fail("bad-npz", {"the archive ends at byte ", archive.size(),
                     " with no zip directory. The file looks cut off."});
  }
  fail("bad-npz", {"byte 0: the zip signature is missing, so this is not an npz archive."});
}

struct Directory {
  uint64_t count;
  uint64_t offset;
};

Directory locate_directory(ByteView archive) {
  const size_t end = find_end_record(archive);
  if (end >= kZip64LocatorBytes &&
      load_unaligned<uint32_t>(&archive[end - kZip64LocatorBytes]) == kZip64LocatorSignature) {
    FieldReader record(archive, load_unaligned<uint64_t>(&archive[end - 12]), "the zip64 record");
    record.expect_signature(kZip64EndSignature);
    record.take(28);  // its size, versions and disk numbers
    const auto count = record.next<uint64_t>();
    record.take(8);  // the directory's size
    return {count, record.next<uint64_t>()};
  }
  return {load_unaligned<uint16_t>(&archive[end + 10]),
          load_unaligned<uint32_t>(&archive[end + 16])};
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

Bytes decode(ByteView stored, const ZipEntry& entry) {
  if (entry.method == zip::kStored) {
    if (entry.size != stored.size()) fail("bad-npz", {"its two sizes differ; it is damaged."});
    return {stored.begin(), stored.end()};
  }
  if (entry.method != zip::kDeflated) {
    fail("bad-npz", {"zip method ", entry.method, " is not supported. Store or deflate it."});
  }
  std::optional<Bytes> content;
  if (entry.size <= entry.stored_size * kMaxDeflateRatio) {
    content = inflate_raw(stored, static_cast<size_t>(entry.size));
  }
  if (!content)
    fail("bad-npz", {"it does not inflate to its ", entry.size, " bytes; it is damaged."});
  return std::move(*content);
}

}  // namespace

std::vector<ZipEntry> list_zip(ByteView archive) {
  check_limit(archive.size(), limits::kFileBytes, "the file's size in bytes");
  const Directory location = locate_directory(archive);
  check_limit(static_cast<double>(location.count), limits::kArchiveMembers, "the member count");
  FieldReader directory(archive, location.offset, "the zip directory");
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

Bytes extract(ByteView archive, const ZipEntry& entry) {
  if ((entry.flags & kEncryptedOrPatched) != 0) fail("bad-npz", {"it is encrypted."});
  FieldReader local(archive, entry.header_offset, "its zip record");
  local.expect_signature(zip::kLocalSignature);
  local.take(22);  // what the directory repeats, with authority
  const uint64_t name_length = local.next<uint16_t>();
  local.take(name_length + local.next<uint16_t>());
  Bytes content = decode(local.take(entry.stored_size), entry);
  if (crc32_of(content) != entry.crc)
    fail("bad-npz", {"it fails its CRC-32 check; it is damaged."});
  return content;
}

}  // namespace marrow
