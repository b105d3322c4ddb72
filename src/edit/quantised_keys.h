#pragma once

#include "edit/dense_track.h"

namespace marrow {

/// A track's keys as a file holds them. Quantised ones are as the filters of
/// EXT_meshopt_compression take them: QUATERNION for a rotation, and else EXPONENTIAL.
struct StoredKeys {
  static constexpr int kFewestBits = 4;
  static int most_bits(Channel channel) { return channel == Channel::kRotation ? 16 : 23; }

  /// With no `bits`, they are floats.
  StoredKeys(const DenseTrack& track, const Timeline& frames, int bits);

  std::vector<uint32_t> words;
  std::vector<Vec4> values;  // as a player gets them back
  double bytes = 0;          // roughly, once encoded and zipped
};

}  // namespace marrow
