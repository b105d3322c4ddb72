#pragma once

#include "formats/image.h"

namespace marrow {

/// Grey, RGB or RGBA. Two-byte channels are given little-endian. It favours speed over size.
Bytes encode_png(const ImageShape& shape, ByteView pixels);

}  // namespace marrow
