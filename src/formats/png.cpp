#include "formats/png.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include "formats/deflate.h"

namespace marrow {
namespace {

constexpr uint8_t kSubtractLeft = 1;
// Runs need no hash table, and zlib clears a smaller one faster.
constexpr int kPngMemoryLevel = 5;
// Nor do they need history. A full flush within this many bytes saves zlib from sliding its window.
constexpr size_t kUnslidBytes = 65000;

void append_big_endian(Bytes& out, size_t value) {
  append_value(out, __builtin_bswap32(static_cast<uint32_t>(value)));
}

void append_chunk(Bytes& out, std::string_view type, ByteView data) {
  append_big_endian(out, data.size());
  const size_t start = out.size();
  append(out, as_byte_view(type));
  append(out, data);
  append_big_endian(out, crc32_of(ByteView(out).subspan(start)));
}

/// Each byte less the one a pixel to its left, which turns flat colour into runs of zeros.
void filter_row(const ImageShape& shape, const uint8_t* __restrict row, uint8_t* __restrict out) {
  const size_t step = shape.pixel_bytes();
  const size_t length = shape.row_bytes();
  for (size_t i = 0; i < step; ++i) out[i] = row[i];
  for (size_t i = step; i < length; ++i) out[i] = row[i] - row[i - step];
  if (shape.channel_bytes == 1) return;
  for (size_t i = 0; i < length; i += 2) std::swap(out[i], out[i + 1]);
}

Bytes compressed_rows(const ImageShape& shape, ByteView pixels) {
  z_stream stream{};
  if (deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS, kPngMemoryLevel, Z_RLE) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> guard(&stream, deflateEnd);
  Bytes row(1 + shape.row_bytes(), kSubtractLeft);
  Bytes out;
  std::array<uint8_t, 1 << 14> piece;
  const size_t rows_per_flush = std::max<size_t>(1, kUnslidBytes / row.size());
  for (size_t y = 0; y < shape.height; ++y) {
    const int flush = y + 1 == shape.height           ? Z_FINISH
                      : (y + 1) % rows_per_flush == 0 ? Z_FULL_FLUSH
                                                      : Z_NO_FLUSH;
    filter_row(shape, &pixels[y * shape.row_bytes()], &row[1]);
    stream.next_in = row.data();
    stream.avail_in = static_cast<uInt>(row.size());
    do {
      stream.next_out = piece.data();
      stream.avail_out = piece.size();
      deflate(&stream, flush);
      append(out, ByteView(piece).first(piece.size() - stream.avail_out));
    } while (stream.avail_out == 0);
  }
  return out;
}

}  // namespace

Bytes encode_png(const ImageShape& shape, ByteView pixels) {
  constexpr std::array<uint8_t, 5> kColourTypes{0, 0, 4, 2, 6};  // by channel count
  Bytes header;
  append_big_endian(header, shape.width);
  append_big_endian(header, shape.height);
  header.insert(header.end(), {static_cast<uint8_t>(8 * shape.channel_bytes),
                               kColourTypes.at(shape.channels), 0, 0, 0});
  Bytes file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
  append_chunk(file, "IHDR", header);
  append_chunk(file, "IDAT", compressed_rows(shape, pixels));
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace marrow
