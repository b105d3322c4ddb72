#include "base/rotation.h"
#include "cozyclay/calibration.h"
#include "model/kinematics.h"
#include "values.h"

namespace marrow::js {
namespace {

Value slerp_pair(Value pair, double t) {
  std::vector<Quat> ends = read_array<Quat>(pair);
  ends[0] = slerp(ends[0], ends[1], t);
  return new_array(std::span(ends.data(), 1));
}

Value offsets_of(Value positions, Value global_rotations) {
  std::vector<Vec3> offsets(cskel27::kJointCount);
  derive_offsets(cskel27::kParents, read_array<double>(global_rotations),
                 read_array<Vec3>(positions), offsets);
  return new_array(offsets);
}

Value calibrate_points(Value take, Value placement) {
  std::vector<Vec3> roots = read_array<Vec3>(take["rootPos"]);
  std::vector<Vec3> joints = read_array<Vec3>(take["posedJoints"]);
  const Displacement most =
      calibrate(roots, joints, count(take, "frames"), read_placement(placement));
  return new_object({{"rootPos", new_array(roots)},
                     {"posedJoints", new_array(joints)},
                     {"root", most.root_metres},
                     {"joint", most.joint_metres},
                     {"frames", most.moved_frames}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(studio_motion) {
  expose<slerp_pair>("slerpPair");
  expose<offsets_of>("deriveOffsets");
  expose<calibrate_points>("calibrate");
}

}  // namespace marrow::js
