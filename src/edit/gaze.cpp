#include "edit/gaze.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

Quat look(double yaw, double pitch) {
  return rotation_about(Vec3::UnitY(), yaw) * rotation_about(Vec3::UnitX(), pitch);
}

}  // namespace

std::vector<double> gaze_from_rotations(std::span<const Quat> rotations) {
  std::vector<double> gaze;
  for (const Quat& rotation : rotations) {
    const Vec3 ahead = rotation * Vec3::UnitZ();
    gaze.push_back(std::atan2(ahead.x(), ahead.z()) / kRadiansPerDegree);
    gaze.push_back(std::atan2(-ahead.y(), std::hypot(ahead.x(), ahead.z())) / kRadiansPerDegree);
  }
  return gaze;
}

std::vector<Quat> rotations_from_gaze(std::span<const double> gaze) {
  std::vector<Quat> rotations;
  for (size_t i = 0; i + 1 < gaze.size(); i += 2) rotations.push_back(look(gaze[i], gaze[i + 1]));
  return rotations;
}

ByDirection<std::vector<double>> gaze_outputs(std::span<const double> gaze,
                                              const ByDirection<GazeRange>& ranges) {
  ByDirection<std::vector<double>> outputs;
  for (size_t way = 0; way < outputs.size(); ++way) {
    for (size_t i = way / 2; i < gaze.size(); i += 2) {
      const double degrees = way % 2 == 0 ? gaze[i] : -gaze[i];
      const double share = degrees > 0 ? std::min(1.0, degrees / ranges[way].degrees) : 0;
      outputs[way].push_back(share * ranges[way].output);
    }
  }
  return outputs;
}

std::vector<Quat> eye_rotations(const Bones& bones, int32_t eye, std::span<const double> gaze,
                                const ByDirection<GazeRange>& ranges, bool faces_minus_z) {
  const auto [left, right, down, up] = gaze_outputs(gaze, ranges);
  const Quat local = decompose(bones.rest_locals.at(eye)).rotation;
  const Quat world = decompose(bones.rest_worlds()[eye]).rotation;
  std::vector<Quat> rotations;
  for (size_t f = 0; f < left.size(); ++f) {
    const Quat turn = look(left[f] - right[f], (down[f] - up[f]) * (faces_minus_z ? -1 : 1));
    rotations.push_back(local * world.conjugate() * turn * world);
  }
  return rotations;
}

}  // namespace marrow
