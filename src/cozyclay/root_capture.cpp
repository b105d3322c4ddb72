#include "cozyclay/root_capture.h"

namespace marrow {

Vec3 root_of_pose(const CozyClayPosing& posing, const Affine& rig, const Affine& hips) {
  const PosedJoint& joint = posing.joints[cskel27::kHips];
  const Trs pose = decompose(inverse(rig) * hips);
  const Vec3 offset_on_bone = joint.bind_rotation.conjugate() * joint.offset;
  return (pose.translation - pose.rotation * offset_on_bone) / posing.scale;
}

}  // namespace marrow
