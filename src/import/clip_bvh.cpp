#include "import/clip_bvh.h"

#include <algorithm>
#include <cmath>

namespace marrow {
namespace {

std::vector<int32_t> depth_first_order(std::span<const int32_t> parents) {
  std::vector<int32_t> order;
  std::vector<int32_t> pending{kNoJoint};
  while (!pending.empty()) {
    const int32_t joint = pending.back();
    pending.pop_back();
    if (joint != kNoJoint) order.push_back(joint);
    for (auto child = static_cast<int32_t>(parents.size()) - 1; child > joint; --child) {
      if (parents[child] == joint) pending.push_back(child);
    }
  }
  return order;
}

/// Degrees about Z, X and Y. Y is found from what Z leaves, which stays exact at gimbal lock.
Vec3 zxy_degrees(const Quat& rotation) {
  const Mat3 m = rotation.toRotationMatrix();
  const double z = std::atan2(-m(0, 1), m(1, 1));
  const double x = std::atan2(m(2, 1), std::hypot(m(0, 1), m(1, 1)));
  const Vec3 top_row = m.row(0) * std::cos(z) + m.row(1) * std::sin(z);
  return Vec3(z, x, std::atan2(top_row.z(), top_row.x())) / kRadiansPerDegree;
}

}  // namespace

BvhFile bvh_from_clip(const Clip& clip) {
  const Skeleton& skeleton = clip.skeleton;
  const std::vector<int32_t> order = depth_first_order(skeleton.parents);
  const auto moves = [&](int32_t joint) {
    return std::ranges::binary_search(clip.translated_joints, joint);
  };
  BvhFile file{.frame_count = clip.frame_count, .frame_time = clip.frame_time};
  std::vector<int32_t> new_index(order.size());
  for (const int32_t joint : order) {
    const auto index = new_index[joint] = static_cast<int32_t>(file.skeleton.size());
    const int32_t parent = skeleton.parents[joint];
    file.skeleton.names.push_back(skeleton.names[joint]);
    file.skeleton.parents.push_back(parent == kNoJoint ? kNoJoint : new_index[parent]);
    file.skeleton.offsets.push_back(skeleton.offsets[joint]);
    for (const uint8_t axis : {0, 1, 2}) {
      if (moves(joint)) file.channels.push_back({index, BvhChannel::kPosition, axis});
    }
    for (const uint8_t axis : {2, 0, 1})
      file.channels.push_back({index, BvhChannel::kRotation, axis});
  }
  for (const EndSite& site : skeleton.end_sites) {
    file.skeleton.end_sites.push_back({new_index[site.parent], site.offset});
  }

  file.values.reserve(clip.frame_count * file.channels.size());
  const auto add = [&](const Vec3& v) {
    file.values.insert(file.values.end(), v.begin(), v.end());
  };
  TranslationReader reader(clip);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    const std::span<const Vec3> translations = reader.at(f);
    for (const int32_t joint : order) {
      if (moves(joint)) add(translations[joint]);
      add(zxy_degrees(clip.rotations_at(f)[joint]));
    }
  }
  return file;
}

}  // namespace marrow
