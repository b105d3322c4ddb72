#pragma once

#include "edit/dense_track.h"

namespace marrow {

/// A track's keys as a file holds them. Quantised ones are as the filters of
/// EXT_meshopt_compression take them: QUATERNION for a rotation, and else EXPONENTIAL.
struct StoredKeys {
  /// Precision is counted in quarters of a bit. A vector's goes by whole bits.
  static constexpr int kLeastPrecision = 16;
  static int most_precision(Channel channel) {
    return 4 * (channel == Channel::kRotation ? 16 : 23);
  }

  /// With no `precision`, they are floats.
  StoredKeys(const DenseTrack& track, const Timeline& frames, int precision);

  std::vector<uint32_t> words;
  std::vector<Vec4> values;  // as a player gets them back
  double bytes = 0;          // roughly, once encoded and zipped
};

}  // namespace marrow
