#include "cozyclay/rig.h"

#include "cozyclay/posing_members.h"

namespace marrow {
namespace {

CozyClayPosing checked_posing(const Character& character) {
  check_character(character);
  return posing_of(character);
}

}  // namespace

Rig::Rig(const Character& character)
    : posing_(checked_posing(character)),
      skin_(character.mesh, character.bones.size()),
      root_scale_(character.root_scale),
      parents_(character.bones.parents),
      locals_(character.bones.rest_locals),
      worlds_(bone_count()),
      palette_(bone_count()) {
  for (size_t b = 0; b < bone_count(); ++b) {
    rest_scales_.push_back(decompose(locals_[b]).scale);
    bind_inverses_.push_back(to_simd(character.bind_inverses[b]));
  }
}

Warnings Rig::warnings() const { return posing_warnings(posing_); }

void Rig::pose(const TakeFrame& frame, const Affine& placement, std::span<simd::Matrix> bones) {
  BoneMoves moves;
  for (const BoneMove& move : pose_bones(posing_, frame, moves)) {
    locals_[move.bone] = compose({move.translation, move.rotation, rest_scales_[move.bone]});
  }
  Affine root = placement;
  root.linear() *= root_scale_;
  for (size_t b = 0; b < bone_count(); ++b) {
    worlds_[b] = (parents_[b] == kNoJoint ? root : worlds_[parents_[b]]) * locals_[b];
    bones[b] = to_simd(worlds_[b]);
  }
}

Palette Rig::palette(std::span<const simd::Matrix> bones) {
  for (size_t b = 0; b < bone_count(); ++b) palette_[b] = bones[b] * bind_inverses_[b];
  return palette_;
}

Warnings posing_warnings(const CozyClayPosing& posing) {
  if (posing.driven_count() * 2 > kDrivableBones) return {};
  return {{"bones-unmatched",
           join({"only ", posing.driven_count(), " of the ", kDrivableBones,
                 " bones that a take drives were found by their Mixamo names, so most of this "
                 "character will not move."})}};
}

}  // namespace marrow
