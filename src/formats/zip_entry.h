#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include "formats/zip.h"

namespace marrow {

/// A zip entry's content, from first byte to last. Failures are `bad-npz`.
class EntryStream {
 public:
  EntryStream(RangedFile file, const ZipEntry& entry);
  EntryStream(const EntryStream&) = delete;
  EntryStream& operator=(const EntryStream&) = delete;
  ~EntryStream() { inflateEnd(&inflater_); }

  [[nodiscard]] size_t remaining() const { return remaining_; }

  /// Fills `out`, which is no longer than what remains. The last byte brings the CRC-32 check.
  void read(std::span<uint8_t> out);

 private:
  void inflate_into(std::span<uint8_t> out);

  RangedFile file_;
  bool is_deflated_;
  uint32_t stated_crc_;
  uint32_t crc_ = 0;
  size_t remaining_;
  size_t next_ = 0;  // in the file
  size_t end_ = 0;
  Bytes input_;
  z_stream inflater_{};
};

}  // namespace marrow
