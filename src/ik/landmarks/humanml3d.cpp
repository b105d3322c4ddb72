#include "ik/landmarks/humanml3d.h"

#include "base/rotation.h"
#include "model/body_skeletons.h"

namespace marrow::ik {

// A row starts with the root's turn and its step to the next frame, its height, and then the other
// joints, all as seen from the root's heading. The rest of it repeats what these say.
std::vector<Vec3> joints_from_features(std::span<const double> features) {
  constexpr size_t kFirstJoint = 4;
  std::vector<Vec3> joints;
  joints.reserve(features.size() / kHumanMl3dFeatures * kSmplBodyJoints);
  Quat heading = Quat::Identity();
  Vec3 place = Vec3::Zero();
  for (size_t first = 0; first < features.size(); first += kHumanMl3dFeatures) {
    const double* row = &features[first];
    joints.emplace_back(place + Vec3(0, row[3], 0));
    for (size_t j = 0; j + 1 < kSmplBodyJoints; ++j)
      joints.emplace_back(place + rotate(heading, load_vec3(row + kFirstJoint + 3 * j)));
    // The turn is stored as half its angle, and the other way round.
    heading = multiply(heading, rotation_about(Vec3::UnitY(), -2 * row[0] / kRadiansPerDegree));
    place += rotate(heading, Vec3(row[1], 0, row[2]));
  }
  return joints;
}

}  // namespace marrow::ik
