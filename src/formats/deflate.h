#pragma once

#include <cstdint>

#include "base/bytes.h"

/// zlib behind spans. The streams are raw deflate, as zip has them.
namespace marrow {

uint32_t crc32_of(ByteView bytes);

Bytes deflate_raw(ByteView bytes);

}  // namespace marrow
