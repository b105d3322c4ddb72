#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "model/skeleton.h"

namespace marrow {

/// One column of a BVH motion table.
struct BvhChannel {
  enum Kind : uint8_t { kPosition, kRotation, kScale };

  int32_t joint;
  Kind kind;
  uint8_t axis;  // 0, 1, 2 for X, Y, Z

  [[nodiscard]] std::string name() const;

  /// Reads a name such as "Xrotation", in any case.
  static std::optional<BvhChannel> parse(std::string_view name, int32_t joint);
};

/// A BVH file as it is written, with nothing interpreted.
struct BvhFile {
  Skeleton skeleton;
  std::vector<BvhChannel> channels;
  size_t frame_count = 0;
  double frame_time = 0;
  std::vector<double> values;  // frames x channels, all finite
  Warnings warnings;
};

/// Parses UTF-8 text; a failure names the line. `repair` fills values that are not finite from
/// their neighbours in time, and drops a last row that was cut off.
BvhFile parse_bvh(std::string_view text, bool repair = false);

/// The joints must be in depth-first order, and the channels in the joints' order.
std::string write_bvh(const BvhFile& file);

}  // namespace marrow
