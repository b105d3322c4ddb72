#include "formats/zip_entry.h"

#include <new>

#include "base/error.h"
#include "formats/deflate.h"

namespace marrow {
namespace {

constexpr size_t kLocalRecordBytes = 30;
constexpr uint16_t kEncryptedOrPatched = 0x61;
constexpr size_t kInputBytes = size_t{64} << 10;

}  // namespace

EntryStream::EntryStream(RangedFile file, const ZipEntry& entry)
    : file_(file),
      is_deflated_(entry.method == zip::kDeflated),
      stated_crc_(entry.crc),
      remaining_(static_cast<size_t>(entry.size)) {
  if ((entry.flags & kEncryptedOrPatched) != 0) fail("bad-npz", {"it is encrypted."});
  if (!is_deflated_ && entry.method != zip::kStored) {
    fail("bad-npz", {"zip method ", entry.method, " is not supported. Store or deflate it."});
  }
  const Bytes record = file.range(entry.header_offset, kLocalRecordBytes);
  if (record.size() < kLocalRecordBytes ||
      load_unaligned<uint32_t>(record.data()) != zip::kLocalSignature) {
    fail("bad-npz", {"its zip record is missing; the file is damaged."});
  }
  const uint64_t start = entry.header_offset + kLocalRecordBytes +
                         load_unaligned<uint16_t>(&record[26]) +
                         load_unaligned<uint16_t>(&record[28]);
  if (start > file.size() || entry.stored_size > file.size() - start ||
      (!is_deflated_ && entry.size != entry.stored_size) ||
      entry.size > entry.stored_size * (is_deflated_ ? kBestDeflateRatio : 1)) {
    fail("bad-npz", {"its sizes do not fit the file, which is damaged."});
  }
  next_ = static_cast<size_t>(start);
  end_ = static_cast<size_t>(start + entry.stored_size);
  if (is_deflated_ && inflateInit2(&inflater_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
}

void EntryStream::inflate_into(std::span<uint8_t> out) {
  inflater_.next_out = out.data();
  inflater_.avail_out = static_cast<uInt>(out.size());
  while (inflater_.avail_out > 0) {
    if (inflater_.avail_in == 0) {
      input_ = file_.range(next_, std::min(kInputBytes, end_ - next_));
      next_ += input_.size();
      inflater_.next_in = input_.data();
      inflater_.avail_in = static_cast<uInt>(input_.size());
    }
    const int status = inflate(&inflater_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && (status != Z_STREAM_END || inflater_.avail_out > 0)) {
      fail("bad-npz", {"it does not inflate to its stated size; it is damaged."});
    }
  }
}

void EntryStream::read(std::span<uint8_t> out) {
  if (out.empty()) return;
  if (is_deflated_) {
    inflate_into(out);
  } else {
    file_.read(next_, out);
    next_ += out.size();
  }
  crc_ = crc32_z(crc_, out.data(), out.size());
  remaining_ -= out.size();
  if (remaining_ == 0 && crc_ != stated_crc_) {
    fail("bad-npz", {"it fails its CRC-32 check; it is damaged."});
  }
}

Bytes extract(const RangedFile& archive, const ZipEntry& entry) {
  EntryStream stream(archive, entry);
  Bytes content(stream.remaining());
  stream.read(content);
  return content;
}

}  // namespace marrow
