#pragma once

#include <cstdint>
#include <optional>

#include "formats/bytes.h"

/// zlib behind spans. The streams are raw deflate, as zip has them.
namespace marrow {

uint32_t crc32_of(ByteView bytes);

Bytes deflate_raw(ByteView bytes);

/// Nothing unless the stream is sound and gives exactly `size` bytes.
std::optional<Bytes> inflate_raw(ByteView stream_bytes, size_t size);

}  // namespace marrow
