#pragma once

#include <span>
#include <vector>

#include "cozyclay/posing.h"
#include "grad/adjoint.h"

namespace marrow::grad {

/// A character's bones, reduced to nodes: the root, and the few bones that posing moves. Every
/// other bone, such as a finger, rides rigidly on a node and costs nothing here.
class BoneTree {
 public:
  /// Where something is fixed in a node's frame.
  struct Mount {
    uint32_t node;
    Affine relative;
  };

  BoneTree(const Bones& bones, const CozyClayPosing& posing);

  [[nodiscard]] size_t node_count() const { return nodes_.size(); }
  /// One for each bone.
  [[nodiscard]] std::span<const Mount> mounts() const { return mounts_; }
  [[nodiscard]] const Affine& world(size_t node) const { return nodes_[node].world; }

  /// `moves` are pose_bones's.
  void forward(std::span<const BoneMove> moves, double root_scale);

  /// For the last `forward`: from the gradient of each node's world matrix, which it uses up, to
  /// that of each move's rotation matrix and translation.
  void backward(std::span<AffineGradient> worlds, std::span<AffineGradient> moves) const;

 private:
  struct Node {
    Mount parent_bone;
    bool hangs_on_node;  // so `parent_bone.relative` is the identity
    size_t move;
    Vec3 scale;
    Affine local;  // in the parent node's frame
    Affine world;
  };

  std::vector<Node> nodes_;
  std::vector<Mount> mounts_;
};

}  // namespace marrow::grad
