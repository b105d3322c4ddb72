#pragma once

#include "base/bytes.h"
#include "render/image.h"

namespace marrow::render {

/// Grey, RGB or RGBA. Two-byte channels are given little-endian. It favours speed over size.
Bytes encode_png(const ImageShape& shape, ByteView pixels);

}  // namespace marrow::render
