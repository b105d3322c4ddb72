#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/limits.h"
#include "base/simd_geometry.h"
#include "play/crowd.h"

namespace marrow {
namespace {

using simd::F32x4;

// So that a camera's every move does not make a new texture.
constexpr double kSpareSlots = 1.25;
constexpr size_t kFewSlots = 16;

bool line_meets(const Box3& box, const Vec3& origin, const Vec3& direction) {
  double enter = -INFINITY;
  double leave = INFINITY;
  for (int axis = 0; axis < 3; ++axis) {
    const double a = (box.min()[axis] - origin[axis]) / direction[axis];
    const double b = (box.max()[axis] - origin[axis]) / direction[axis];
    enter = std::max(enter, std::min(a, b));
    leave = std::min(leave, std::max(a, b));
  }
  return enter <= leave;
}

Box3 moved_box(const Box3& box, const simd::Matrix& matrix) {
  const simd::Matrix spread{simd::abs(matrix.x), simd::abs(matrix.y), simd::abs(matrix.z)};
  const F32x4 centre = matrix.point(to_simd(Vec3(box.center())));
  const F32x4 half = spread.direction(to_simd(Vec3(box.sizes() / 2)));
  return {to_vec3(centre - half), to_vec3(centre + half)};
}

}  // namespace

void extend_bone_boxes(const SkinnedMesh& mesh, double margin, std::span<Box3> boxes) {
  for (size_t at = 0; at < mesh.skin_weights.size(); ++at) {
    if (mesh.skin_weights[at] == 0) continue;
    const Vec3 point = load_vec3(&mesh.positions[at / mesh.influences * 3]);
    boxes[mesh.skin_indices[at]].extend(Box3(point.array() - margin, point.array() + margin));
  }
}

Crowd::Crowd(Animator& animator, const SkinPalette& palette, std::vector<Box3> bone_boxes)
    : animator_(&animator),
      palette_(&palette),
      bone_boxes_(std::move(bone_boxes)),
      rest_reach_(extent_of(animator.rest(), animator.armature().nodes).reach),
      spare_matrices_(palette.size()) {
  palette.fill(animator, Eigen::Matrix4d::Identity(), kNoJoint, spare_matrices_);
  const auto worlds = animator.last_worlds();
  for (size_t bone = 0; bone < palette.size(); ++bone) {
    if (bone_boxes_[bone].isEmpty()) continue;
    const Box3 box = moved_box(bone_boxes_[bone], spare_matrices_[bone]);
    const double off = (box.center() - to_vec3(worlds[palette.nodes[bone]].origin)).norm();
    flesh_ = std::max(flesh_, static_cast<float>(off + box.sizes().norm() / 2));
  }
  rest_reach_ = std::max(rest_reach_, flesh_);
}

void Crowd::add(size_t member) {
  if (member >= members_.size()) {
    check_limit(static_cast<double>(member + 1) * static_cast<double>(palette_->size()),
                limits::kCrowdMatrices, "members times bones");
    placements_.resize(member + 1);
    colours_.resize(member + 1);
    // Last, so that a lack of memory leaves no member half made.
    members_.resize(member + 1);
  }
  // Until the next update, it is not where the one before it was drawn.
  members_[member].sight = Sight::kAbsent;
  members_[member].posed_seconds_ago = INFINITY;
  members_[member].is_present = true;
  placements_[member].setIdentity();
  colours_[member] = simd::splat(1);
}

void Crowd::fit_slots(size_t drawn) {
  const size_t slots = batches_[0].instances.size();
  if (slots > 0 && drawn <= slots && slots <= 2 * drawn + 2 * kFewSlots) return;
  const auto roomy = static_cast<size_t>(static_cast<double>(drawn) * kSpareSlots) + kFewSlots;
  const size_t count = std::max<size_t>(1, std::min(roomy, members_.size()));
  // With no slots, nothing is drawn, which is how a lack of memory leaves it.
  for (Member& member : members_) member.slot = kNoSlot;
  free_slots_.clear();
  batches_[0].instances.clear();
  free_slots_.reserve(count);
  matrices_.resize(count * palette_->size());
  for (size_t level = batches_.size(); level-- > 0;) batches_[level].instances.resize(count);
  free_slots_.resize(count);
  for (size_t i = 0; i < count; ++i) free_slots_[i] = count - 1 - i;
}

std::span<const simd::Matrix> Crowd::matrices_of(size_t member) {
  const size_t bones = palette_->size();
  if (members_[member].sight >= Sight::kShadow && members_[member].slot != kNoSlot)
    return std::span(matrices_).subspan(members_[member].slot * bones, bones);
  pose(member, spare_matrices_);
  return spare_matrices_;
}

Box3 Crowd::box_of(size_t member) {
  const bool is_played = members_[member].sight != Sight::kAbsent && members_[member].is_present;
  return is_played ? box_round(matrices_of(member)) : Box3();
}

Box3 Crowd::box_round(std::span<const simd::Matrix> matrices) const {
  Box3 box;
  for (size_t bone = 0; bone < matrices.size(); ++bone) {
    if (!bone_boxes_[bone].isEmpty()) box.extend(moved_box(bone_boxes_[bone], matrices[bone]));
  }
  return box;
}

Box3 Crowd::loose_box() const {
  F32x4 least = simd::splat(INFINITY);
  F32x4 most = -least;
  for (const Member& member : members_) {
    if (member.sight == Sight::kAbsent) continue;
    least = simd::min(least, member.sphere - member.sphere[3]);
    most = simd::max(most, member.sphere + member.sphere[3]);
  }
  return {to_vec3(least), to_vec3(most)};
}

std::vector<uint32_t> Crowd::members_on(const Vec3& origin, const Vec3& direction) {
  std::vector<uint32_t> found;
  for (uint32_t index = 0; index < members_.size(); ++index) {
    const F32x4 sphere = members_[index].sphere;
    if (!line_meets({to_vec3(sphere - sphere[3]), to_vec3(sphere + sphere[3])}, origin, direction))
      continue;
    const Box3 box = box_of(index);
    if (!box.isEmpty() && line_meets(box, origin, direction)) found.push_back(index);
  }
  return found;
}

}  // namespace marrow
