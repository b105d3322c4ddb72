#include "humanoid/sides.h"

#include <cmath>

#include "base/rotation.h"
#include "humanoid/limbs.h"

namespace marrow {
namespace {

// Sines, summed over a knee and a foot. Above the first, shape overrules names; below the second
// it is no more than a modeller's slack.
constexpr double kClearShape = 0.25;
constexpr double kFaintShape = 0.02;
// Of the poses. Real knees bend one way; a poor tracker's bend both.
constexpr double kSteadyShare = 0.9;

/// Positive if knees and feet point the way that the body faces with its sides as they are now.
double side_by_shape(const Figure& figure, const Humanoid& body, const Pose& pose) {
  const Vec3 left = unit(hip_line(body, pose));
  double evidence = 0;
  for (const BodySide& side : body.sides) {
    const Vec3 shin = unit(pose.from_to(side.lower_leg, side.foot));
    if (!figure.is_stand_in(side.foot))
      evidence += left.dot(cross(unit(pose.from_to(side.upper_leg, side.lower_leg)), shin));
    int32_t tip = side.foot;
    while (figure.furthest_child(tip) != kNoJoint) tip = figure.furthest_child(tip);
    const Vec3 toes = tip == side.foot && figure.has_skin(tip)
                          ? rotate(pose.rotations[tip], figure.box(tip).center())
                          : pose.from_to(side.foot, tip);
    evidence += left.dot(cross(unit(toes), shin));
  }
  return evidence / 2;
}

/// 1 if some given role is where it was found, -1 if it is on the other side, 0 if none says.
int side_by_map(RoleOverrides given, const Humanoid& body, LimbKind kind) {
  for (size_t slot = 0; slot < 6 && !given.empty(); ++slot) {
    const int32_t joint = given[limb_role(slot / 3, kind, slot % 3)];
    if (joint == body.role(limb_role(slot / 3, kind, slot % 3))) return 1;
    if (joint == body.role(limb_role(1 - slot / 3, kind, slot % 3))) return -1;
  }
  return 0;
}

void swap_sides(Humanoid& body, LimbKind kind) {
  for (const LimbJoint joint : {kUpper, kLower, kEnd})
    std::swap(body.role(limb_role(0, kind, joint)), body.role(limb_role(1, kind, joint)));
}

}  // namespace

void settle_sides(const Figure& figure, RoleOverrides given, Humanoid& body, Warnings& warnings) {
  const auto by_names = [&](LimbKind kind) {
    return side_by_names(figure.name(body.sides[0].limb(kind)[kUpper]),
                         figure.name(body.sides[1].limb(kind)[kUpper]));
  };
  const auto alignment = [&] {
    return mean_over(figure.samples(), [&](const Pose& pose) {
      return unit(hip_line(body, pose)).dot(unit(shoulder_line(body, pose)));
    });
  };
  double legs = side_by_map(given, body, kLeg);
  if (legs == 0) legs = side_by_map(given, body, kArm) * alignment();
  if (legs == 0) {
    const double shape = mean_over(
        figure.samples(), [&](const Pose& pose) { return side_by_shape(figure, body, pose); });
    const double agreeing = mean_over(figure.samples(), [&](const Pose& pose) {
      return side_by_shape(figure, body, pose) * shape > 0 ? 1.0 : 0.0;
    });
    const int names = by_names(kLeg);
    legs = names != 0 && (std::abs(shape) < kClearShape || agreeing < kSteadyShare) ? names : shape;
    if (std::abs(legs) < kFaintShape) {
      if (std::abs(legs) < 1e-3) legs = hip_line(body, figure.rest()).x();
      warnings.push_back({"sides-assumed",
                          "neither names nor knees nor feet say which side is the left, so it may "
                          "walk backwards. Give leftUpperLeg in a bone map."});
    }
    if (legs * names < 0) {
      warnings.push_back({"sides-swapped",
                          "the joints named left are on the body's right, so the "
                          "file may be mirrored. Its shape was believed."});
    }
  }
  if (legs < 0) swap_sides(body, kLeg);
  double arms = side_by_map(given, body, kArm);
  // A tracker's hips may be turned any way, so unclear lines yield to names.
  if (arms == 0 && std::abs(alignment()) < kClearShape) arms = by_names(kArm) * by_names(kLeg);
  if ((arms != 0 ? arms : alignment()) < 0) swap_sides(body, kArm);
}

}  // namespace marrow
