#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/error.h"
#include "ik/body_plan.h"
#include "ik/fly/tracks.h"

namespace marrow::fly {

/// A leg or a chain, whose angles are known or unknown together.
struct Limb {
  std::vector<uint32_t> points;  // those that tell of its angles
  std::vector<uint32_t> dofs;
  bool is_placed = true;
};

/// Two seen points make a limb fittable. So does one, if the animal has no other and the limb has
/// no more angles than a point has coordinates.
bool is_fittable(const Limb& limb, const Keypoints& keypoints, size_t frame);

/// Names the angles that spend much of their fitted frames at a limit.
void warn_of_pinned_angles(const ik::BodyPlan& plan, std::span<const double> angles,
                           Warnings& warnings);

}  // namespace marrow::fly
