#include "import/position_rule.h"

#include <algorithm>
#include <optional>

#include "base/statistics.h"

namespace marrow {
namespace {

constexpr size_t kSampledFrames = 32;
// Both as shares of the body's size.
constexpr double kSunkDepth = 0.25;
constexpr double kStandingTolerance = 0.15;

size_t sample_step(const Clip& clip) { return clip.frame_count / kSampledFrames + 1; }

/// A bone's channels lie either near its offset or near zero.
std::optional<bool> bones_collapse(const Clip& clip) {
  const size_t tracks = clip.translated_joints.size();
  double from_offset = 0;
  double from_zero = 0;
  for (size_t t = 0; t < tracks; ++t) {
    const int32_t joint = clip.translated_joints[t];
    const Vec3& offset = clip.skeleton.offsets[joint];
    // The first joints carry the body's travel, which is near neither.
    if (t == 0 || clip.skeleton.parents[joint] == kNoJoint || offset.isZero()) continue;
    for (size_t f = 0; f < clip.frame_count; f += sample_step(clip)) {
      const Vec3& value = clip.translations[f * tracks + t];
      from_offset += (value - offset).norm();
      from_zero += value.norm();
    }
  }
  if (from_zero < from_offset / 2) return true;
  if (from_offset < from_zero / 2) return false;
  return std::nullopt;
}

/// Adding would move the whole body by the offsets of the joints that carry it.
bool adding_stands_body_on_floor(const Clip& clip) {
  Vec3 shift = Vec3::Zero();
  const auto last = static_cast<int32_t>(clip.skeleton.size() - 1);
  for (const int32_t joint : clip.translated_joints) {
    if (is_ancestor(clip.skeleton.parents, joint, last / 2)) shift += clip.skeleton.offsets[joint];
  }
  if (shift.isZero()) return false;

  std::array<std::vector<double>, 3> lowest;
  Vec3 extent = Vec3::Zero();
  WorldPose pose(clip);
  for (size_t f = 0; f < clip.frame_count; f += sample_step(clip)) {
    pose.move_to(f);
    Eigen::AlignedBox3d box;
    for (const Vec3& position : pose.positions()) box.extend(position);
    for (int axis = 0; axis < 3; ++axis) lowest[axis].push_back(box.min()[axis]);
    extent += box.sizes();
  }
  extent /= static_cast<double>(lowest[0].size());
  const int up = extent.z() > extent.y() ? 2 : 1;
  const double floor = median(lowest[up]);
  const double size = extent.maxCoeff();
  return floor < -kSunkDepth * size && std::abs(floor + shift[up]) < kStandingTolerance * size;
}

}  // namespace

bool positions_add_to_offsets(const Clip& replaced) {
  if (const std::optional<bool> collapse = bones_collapse(replaced)) return *collapse;
  return adding_stands_body_on_floor(replaced);
}

}  // namespace marrow
