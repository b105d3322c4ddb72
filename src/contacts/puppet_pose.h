#pragma once

#include <span>

#include "base/simd_geometry.h"
#include "contacts/puppet.h"

namespace marrow {

/// One frame of a puppet, corrected. Its places are from `origin()`, so that floats can hold them.
class PuppetPose {
 public:
  using F32x4 = simd::F32x4;

  explicit PuppetPose(const Puppet& puppet) : puppet_(puppet), bones_(puppet.bones.size()) {}

  /// `worlds` are the world rotations of the clip's joints, and must outlast the pose.
  void set(std::span<const Quat> worlds, const Vec3& root, const Correction& correction);

  [[nodiscard]] const Puppet& puppet() const { return puppet_; }
  /// On the floor, under the hips as they were.
  [[nodiscard]] const Vec3& origin() const { return origin_; }
  [[nodiscard]] F32x4 at(int32_t bone) const { return bones_[bone].at; }
  [[nodiscard]] F32x4 at(size_t limb, LimbJoint joint) const {
    return at(puppet_.limbs[limb].bones[joint]);
  }
  [[nodiscard]] F32x4 rotation(int32_t bone) const { return bones_[bone].rotation; }
  /// What the correction does to a piece.
  [[nodiscard]] F32x4 turn(size_t piece) const { return turns_[piece]; }
  [[nodiscard]] F32x4 place(int32_t bone, F32x4 point) const {
    return at(bone) + simd::rotate(rotation(bone), point);
  }
  [[nodiscard]] F32x4 tip(size_t limb) const {
    return place(puppet_.limbs[limb].bones[kEnd], puppet_.limbs[limb].tip);
  }
  /// The sine of a knee's or an elbow's bend, less than zero if it is bent backward, and its
  /// cosine.
  [[nodiscard]] std::array<float, 2> bend(size_t limb) const;
  /// Writes the correction into the world rotations.
  void turn_joints(std::span<Quat> worlds) const;
  void pose_fingers() { pose_bones(bones_.size()); }

  struct Lowest {
    float height;
    const Puppet::Share* point = nullptr;  // none if all of the part is above the limit
    int32_t bone = 0;
  };
  Lowest lowest(size_t part, float limit);
  [[nodiscard]] F32x4 place(const Lowest& lowest) const;

  /// How a point on `piece` moves along `way`. The shift and the trunk come first, then the piece's
  /// own.
  [[nodiscard]] Constraint moving(size_t piece, F32x4 point, F32x4 way) const;

 private:
  struct Posed {
    F32x4 rotation;
    F32x4 at;
    F32x4 height;  // the row of its matrix that gives y
  };

  void pose_bones(size_t end);

  const Puppet& puppet_;
  std::span<const Quat> worlds_;
  Vec3 origin_;
  size_t posed_ = 0;
  std::array<F32x4, kPieces> turns_{};
  std::array<F32x4, 4> hinges_;
  std::array<F32x4, 4> end_hinges_;
  std::vector<Posed> bones_;
};

}  // namespace marrow
