#include "play/bone_worlds.h"

#include <utility>

#include "base/error.h"
#include "base/rotation.h"

namespace marrow {

BoneWorlds::BoneWorlds(const Bones& bones, const Clip& clip, std::span<const int32_t> bone_of_joint,
                       const Affine& placement)
    : clip_(&clip),
      parents_(bones.parents),
      bone_of_joint_(bone_of_joint),
      translations_(clip),
      travels_(clip.skeleton.size()),
      locals_(bones.rest_locals),
      worlds_(bones.size() + 1, placement) {
  for (const int32_t bone : bone_of_joint) {
    if (bone < kNoJoint || std::cmp_greater_equal(bone, bones.size())) {
      fail("bad-argument", {"bones holds ", bone, ", which is no bone of this character."});
    }
  }
  for (const Affine& local : locals_) scales_.push_back(decompose(local).scale);
  for (const int32_t joint : clip.translated_joints) travels_[joint] = true;
}

std::span<const Affine> BoneWorlds::at(size_t frame) {
  const std::span<const Vec3> translations = translations_.at(frame);
  const std::span<const Quat> rotations = clip_->rotations_at(frame);
  for (size_t j = 0; j < rotations.size(); ++j) {
    const int32_t bone = bone_of_joint_[j];
    if (bone == kNoJoint) continue;
    const Vec3 place = travels_[j] ? translations[j] : Vec3(locals_[bone].translation());
    locals_[bone] = compose({place, rotations[j], scales_[bone]});
  }
  for (size_t b = 0; b < locals_.size(); ++b) {
    worlds_[b + 1] = multiply(worlds_[parents_[b] + 1], locals_[b]);
  }
  return std::span(worlds_).subspan(1);
}

}  // namespace marrow
