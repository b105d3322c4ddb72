#include "limbs/aim.h"

#include "base/rotation.h"

namespace marrow {

void aim_bone(Quat& frame, const Vec3& bone) {
  frame = multiply(frame, rotation_between(-Vec3::UnitY(), rotate(frame.conjugate(), bone)));
}

void roll_onto_hinge(Quat& upper, const Vec3& lower_bone) {
  const Vec3 next = unit(rotate(upper.conjugate(), lower_bone));
  const Vec3 hinge(-next.z(), 0, next.x());
  // Neither a limb near straight nor one bent backward says where its hinge is.
  const double trust =
      smooth_ramp(hinge.norm(), 0.2, 0.5) * smooth_ramp(unit(hinge).x(), -0.3, 0.2);
  if (trust == 0) return;
  const Quat roll = rotation_between(Vec3::UnitX(), hinge);
  upper = multiply(upper, trust == 1 ? roll : slerp(Quat::Identity(), roll, trust));
}

}  // namespace marrow
