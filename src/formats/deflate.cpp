#include "formats/deflate.h"

#define ZLIB_CONST
#include <libdeflate.h>
#include <zlib.h>

#include <memory>
#include <new>

namespace marrow {
namespace {

constexpr int kRawWindowBits = -MAX_WBITS;
constexpr int kMemoryLevel = 8;

using StreamGuard = std::unique_ptr<z_stream, int (*)(z_stream*)>;

void attach(z_stream& stream, ByteView in, Bytes& out) {
  stream.next_in = in.data();
  stream.avail_in = static_cast<uInt>(in.size());
  stream.next_out = out.data();
  stream.avail_out = static_cast<uInt>(out.size());
}

Bytes deflated(ByteView bytes, int window_bits) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, window_bits, kMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const StreamGuard guard(&stream, deflateEnd);
  Bytes out(deflateBound(&stream, bytes.size()));
  attach(stream, bytes, out);
  deflate(&stream, Z_FINISH);  // cannot fail, given deflateBound's room
  out.resize(stream.total_out);
  return out;
}

}  // namespace

uint32_t crc32_of(ByteView bytes) { return crc32_z(0, bytes.data(), bytes.size()); }

Bytes deflate_raw(ByteView bytes) { return deflated(bytes, kRawWindowBits); }

Bytes deflate_zlib(ByteView bytes) { return deflated(bytes, MAX_WBITS); }

bool inflate_zlib(ByteView packed, std::span<uint8_t> out) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  return libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), out.data(),
                                    out.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace marrow
