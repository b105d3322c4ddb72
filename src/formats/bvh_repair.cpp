#include <cmath>

#include "base/rotation.h"
#include "formats/bvh_sections.h"

namespace marrow::bvh {
namespace {

void fill_column(BvhFile& file, size_t column) {
  const BvhChannel& channel = file.channels[column];
  const size_t frames = file.frame_count;
  const auto value = [&](size_t frame) -> double& {
    return file.values[frame * file.channels.size() + column];
  };
  for (size_t start = 0; start < frames; ++start) {
    size_t end = start;
    while (end < frames && std::isnan(value(end))) ++end;
    if (end == start) continue;
    if (end - start == frames) {
      fail("bvh-malformed",
           {"joint ", quote(file.skeleton.names[channel.joint]), ", ", channel.name(),
            " is not finite in any frame, so cannot be repaired."});
    }
    const double from = value(start > 0 ? start - 1 : end);
    double change = (end < frames ? value(end) : from) - from;
    // 179 degrees to -179 is a turn of two.
    if (channel.kind == BvhChannel::kRotation) change = wrap_degrees(change);
    const double step = change / static_cast<double>(end - start + 1);
    for (size_t f = start; f < end; ++f)
      value(f) = from + step * static_cast<double>(f - start + 1);
    start = end;
  }
}

}  // namespace

void fill_gaps(BvhFile& file) {
  for (size_t column = 0; column < file.channels.size(); ++column) fill_column(file, column);
}

}  // namespace marrow::bvh
