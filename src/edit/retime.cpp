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

Clip resample(const Clip& clip, const Sampling& sampling, double fps) {
  const size_t joints = clip.skeleton.size();
  Clip out{.skeleton = clip.skeleton,
           .frame_count = sampling.count,
           .frame_time = 1 / fps,
           .translated_joints = clip.translated_joints,
           .scaled_joints = clip.scaled_joints};
  check_clip_size(out.frame_count, joints, out.frame_time);
  out.rotations.reserve(out.frame_count * joints);
  for (size_t f = 0; f < out.frame_count; ++f) {
    const Between at(f, sampling.ratio, clip.frame_count, sampling.start);
    for (size_t j = 0; j < joints; ++j) {
      out.rotations.push_back(
          slerp(clip.rotations_at(at.before)[j], clip.rotations_at(at.after)[j], at.t));
    }
    append_blend<Vec3>(clip.translations, clip.translated_joints.size(), at, out.translations);
    append_blend<Vec3>(clip.scales, clip.scaled_joints.size(), at, out.scales);
  }
  return out;
}

Clip retime(const Clip& clip, double fps) {
  const double ratio = fps * clip.frame_time;
  return resample(clip, {ratio, retimed_frame_count(clip.frame_count, ratio)}, fps);
}

Clip cross_fade(Clip from, const Clip& to) {
  if (from.rotations.size() != to.rotations.size() ||
      from.translations.size() != to.translations.size())
    fail("bad-argument", {"these clips have different tracks."});
  const auto share = [&](size_t i, size_t size) {
    const size_t frame = i / (size / from.frame_count);
    return static_cast<double>(frame + 1) / static_cast<double>(from.frame_count + 1);
  };
  for (size_t i = 0; i < to.rotations.size(); ++i)
    from.rotations[i] = slerp(from.rotations[i], to.rotations[i], share(i, to.rotations.size()));
  for (size_t i = 0; i < to.translations.size(); ++i)
    from.translations[i] +=
        (to.translations[i] - from.translations[i]) * share(i, to.translations.size());
  return from;
}

std::vector<double> resample_rows(std::span<const double> rows, size_t width,
                                  const Sampling& sampling) {
  std::vector<double> out;
  for (size_t f = 0; f < sampling.count; ++f)
    append_blend(rows, width, Between(f, sampling.ratio, rows.size() / width, sampling.start), out);
  return out;
}

std::vector<double> retime_rows(std::span<const double> rows, size_t width, double ratio) {
  return resample_rows(rows, width, {ratio, retimed_frame_count(rows.size() / width, ratio)});
}

}  // namespace marrow
