#pragma once

#include <cstdint>

#include "base/bytes.h"

/// Deflate behind spans. Zip has raw streams; FBX has them with zlib's header and checksum.
namespace marrow {

/// No stream inflates to more than this many times its size.
constexpr uint64_t kBestDeflateRatio = 1032;

uint32_t crc32_of(ByteView bytes);

Bytes deflate_raw(ByteView bytes);
Bytes deflate_zlib(ByteView bytes);

/// Whether the stream is sound and fills `out` exactly.
bool inflate_zlib(ByteView packed, std::span<uint8_t> out);

}  // namespace marrow
