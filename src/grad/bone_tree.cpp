#include "grad/bone_tree.h"

#include "base/rotation.h"

namespace marrow::grad {
namespace {

constexpr int32_t kUnmoved = -1;

/// Each bone's place in the list that pose_bones returns.
std::vector<int32_t> move_of_each_bone(size_t bone_count, const CozyClayPosing& posing) {
  std::vector<int32_t> moves(bone_count, kUnmoved);
  int32_t count = 0;
  for (const PosedJoint& joint : posing.joints) {
    if (joint.bone != kNoJoint) moves[joint.bone] = count++;
  }
  for (const StretchedLeaf& leaf : posing.leaves()) moves[leaf.bone] = count++;
  return moves;
}

}  // namespace

BoneTree::BoneTree(const Bones& bones, const CozyClayPosing& posing) : nodes_(1) {
  const std::vector<int32_t> moves = move_of_each_bone(bones.size(), posing);
  for (size_t b = 0; b < bones.size(); ++b) {
    const int32_t parent = bones.parents[b];
    const Mount above = parent == kNoJoint ? Mount{0, Affine::Identity()} : mounts_[parent];
    if (moves[b] == kUnmoved) {
      mounts_.push_back({above.node, multiply(above.relative, bones.rest_locals[b])});
      continue;
    }
    mounts_.push_back({static_cast<uint32_t>(nodes_.size()), Affine::Identity()});
    nodes_.push_back({.parent_bone = above,
                      .hangs_on_node = parent == kNoJoint || moves[parent] != kUnmoved,
                      .move = static_cast<size_t>(moves[b]),
                      .scale = decompose(bones.rest_locals[b]).scale,
                      .local = Affine::Identity(),
                      .world = Affine::Identity()});
  }
}

void BoneTree::forward(std::span<const BoneMove> moves, double root_scale) {
  nodes_[0].world = compose({.scale = Vec3::Constant(root_scale)});
  for (Node& node : std::span(nodes_).subspan(1)) {
    const BoneMove& move = moves[node.move];
    node.local = compose({move.translation, move.rotation, node.scale});
    if (!node.hangs_on_node) node.local = multiply(node.parent_bone.relative, node.local);
    node.world = multiply(world(node.parent_bone.node), node.local);
  }
}

void BoneTree::backward(std::span<AffineGradient> worlds, std::span<AffineGradient> moves) const {
  for (AffineGradient& move : moves) move.setZero();
  for (size_t n = nodes_.size() - 1; n > 0; --n) {
    const Node& node = nodes_[n];
    const auto& [parent, between] = node.parent_bone;
    worlds[parent] += left_factor_gradient(worlds[n], node.local);
    AffineGradient& move = moves[node.move];
    move = right_factor_gradient(worlds[n], world(parent));
    if (!node.hangs_on_node) move = right_factor_gradient(move, between);
    move.leftCols<3>() *= node.scale.asDiagonal();
  }
}

}  // namespace marrow::grad
