#include "ik/fly/slot_pose.h"

#include <algorithm>

#include "base/rotation.h"

namespace marrow::fly {
namespace {

bool is_bone(const Slot& slot) { return slot.chain < 0 && slot.from_point >= 0; }

/// Its z runs along the bone, and `up` fixes its roll.
Mat3 bone_basis(const Vec3& along, const Vec3& up) {
  const Vec3 z = unit(along);
  Vec3 x = cross(up, z);
  if (x.norm() < kTinyLength) x = cross(Vec3::UnitX(), z);
  if (x.norm() < kTinyLength) x = cross(Vec3::UnitY(), z);
  Mat3 basis;
  basis << unit(x), cross(z, unit(x)), z;
  return basis;
}

Affine carry_bone(const Vec3& rest_from, const Vec3& rest_to, const Vec3& from, const Vec3& to,
                  const Vec3& up) {
  const double stretch = (to - from).norm() / (rest_to - rest_from).norm();
  Affine carried;
  carried.linear() = stretch * bone_basis(to - from, up) *
                     bone_basis(rest_to - rest_from, Vec3::UnitZ()).transpose();
  carried.translation() = from - carried.linear() * rest_from;
  return carried;
}

std::optional<Similarity> place_body(const MeshArchive& mesh, const OverlayPose& pose) {
  std::vector<Anchor> anchors;
  for (const uint32_t point : mesh.anchor_points) {
    if (mesh.rest_points[point].allFinite()) anchors.push_back({point, mesh.rest_points[point]});
  }
  const auto fitted = fit_anchors(anchors, pose.points, pose.body_scale);
  return fitted ? fitted : pose.body;
}

std::vector<Affine> pose_nodes(const Chain& chain, std::vector<double> angles,
                               const ChainSize& size) {
  if (!std::ranges::all_of(angles, [](double angle) { return std::isfinite(angle); })) {
    std::ranges::fill(angles, 0);
  }
  std::vector<Affine> nodes = chain_transforms(chain, angles);
  for (Affine& node : nodes) node = multiply(size.transform(chain), node);
  return nodes;
}

}  // namespace

std::vector<Vec3> bone_tips(const MeshArchive& mesh) {
  std::vector<bool> starts_bone(mesh.rest_points.size());
  for (const Slot& slot : mesh.slots) {
    if (is_bone(slot)) starts_bone[slot.from_point] = true;
  }
  // How far along its bone each slot's farthest vertex lies, where 1 is the keypoint.
  std::vector<double> reach(mesh.slots.size());
  for (size_t v = 0; v < mesh.vertex_slots.size(); ++v) {
    const uint32_t s = mesh.vertex_slots[v];
    const Slot& slot = mesh.slots[s];
    if (!is_bone(slot) || starts_bone[slot.to_point]) continue;
    const Vec3& from = mesh.rest_points[slot.from_point];
    const Vec3 bone = mesh.rest_points[slot.to_point] - from;
    const double along = (load_vec3(&mesh.vertices[v * 3]) - from).dot(bone) / bone.squaredNorm();
    reach[s] = std::max(reach[s], along);
  }
  std::vector<Vec3> tips(mesh.slots.size(), unknown_point());
  for (size_t s = 0; s < tips.size(); ++s) {
    if (!is_bone(mesh.slots[s])) continue;
    const Vec3& from = mesh.rest_points[mesh.slots[s].from_point];
    const Vec3& to = mesh.rest_points[mesh.slots[s].to_point];
    tips[s] = reach[s] > kTinyLength ? Vec3(from + reach[s] * (to - from)) : to;
  }
  return tips;
}

std::vector<Affine> pose_slots(const MeshArchive& mesh, std::span<const Vec3> tips,
                               std::span<const Chain> chains, const OverlayPose& pose) {
  const std::optional<Similarity> placed = place_body(mesh, pose);
  const Vec3 up = placed ? Vec3(placed->rotation.col(2)) : Vec3::UnitZ();
  Affine body;
  body.matrix().setConstant(kUnknown);
  if (placed) body.matrix() << placed->scale * placed->rotation, placed->translation;
  std::vector<std::vector<Affine>> nodes;
  nodes.reserve(chains.size());
  for (size_t c = 0; c < chains.size(); ++c) {
    nodes.push_back(pose_nodes(chains[c], pose.angles[c], pose.sizes[c]));
  }
  std::vector<Affine> slots(mesh.slots.size(), body);
  for (size_t s = 0; s < slots.size(); ++s) {
    const Slot& slot = mesh.slots[s];
    if (is_bone(slot)) {
      slots[s] = carry_bone(mesh.rest_points[slot.from_point], tips[s],
                            pose.points[slot.from_point], pose.points[slot.to_point], up);
    } else if (slot.chain >= 0 && slot.chain < std::ssize(nodes)) {
      slots[s] = multiply(body, nodes[slot.chain][slot.depth]);
    }
  }
  return slots;
}

}  // namespace marrow::fly
