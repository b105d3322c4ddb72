#include "edit/retime.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/limits.h"
#include "base/rotation.h"

namespace marrow {
namespace {

template <class T>
void append_blend(std::span<const T> rows, size_t width, const Between& at, std::vector<T>& out) {
  for (size_t i = 0; i < width; ++i) {
    out.emplace_back(rows[at.before * width + i] * (1 - at.t) + rows[at.after * width + i] * at.t);
  }
}

}  // namespace

size_t retimed_frame_count(size_t frames, double ratio) {
  const double count = std::max(1.0, std::round(static_cast<double>(frames) * ratio));
  check_limit(count, limits::kFrames, "the frame count at the new rate");
  return static_cast<size_t>(count);
}

Clip retime(const Clip& clip, double fps) {
  const double ratio = fps * clip.frame_time;
  const size_t joints = clip.skeleton.size();
  Clip out{.skeleton = clip.skeleton,
           .frame_count = retimed_frame_count(clip.frame_count, ratio),
           .frame_time = 1 / fps,
           .translated_joints = clip.translated_joints,
           .scaled_joints = clip.scaled_joints};
  check_clip_size(out.frame_count, joints, out.frame_time);
  out.rotations.reserve(out.frame_count * joints);
  for (size_t f = 0; f < out.frame_count; ++f) {
    const Between at(f, ratio, clip.frame_count);
    for (size_t j = 0; j < joints; ++j) {
      out.rotations.push_back(
          slerp(clip.rotations_at(at.before)[j], clip.rotations_at(at.after)[j], at.t));
    }
    append_blend<Vec3>(clip.translations, clip.translated_joints.size(), at, out.translations);
    append_blend<Vec3>(clip.scales, clip.scaled_joints.size(), at, out.scales);
  }
  return out;
}

std::vector<double> retime_rows(std::span<const double> rows, size_t width, double ratio) {
  const size_t frames = rows.size() / width;
  std::vector<double> out;
  for (size_t f = 0; f < retimed_frame_count(frames, ratio); ++f) {
    append_blend(rows, width, Between(f, ratio, frames), out);
  }
  return out;
}

}  // namespace marrow
