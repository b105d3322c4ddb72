#pragma once

#include "base/bytes.h"

namespace marrow {

/// An image as a PNG, which glTF can hold. An `opacity` image gives it its alpha: by that image's
/// own alpha or, where that is opaque throughout, by its brightness. Either may be empty; with no
/// `colour` the result is white.
Bytes texture_as_png(ByteView colour, ByteView opacity);

}  // namespace marrow
