#include "humanoid/tips.h"

#include <algorithm>

#include "base/rotation.h"

namespace marrow {
namespace {

// A loose hand or foot is within this share of the bone before it from where that bone ends.
constexpr double kLooseEndReach = 0.3;
constexpr double kSameWayCosine = 0.95;

/// To the middle of the far side of a joint's mesh. Zero if the mesh lies round the joint.
Vec3 far_side(const Box3& box) {
  if (box.isEmpty() || box.center().norm() < 0.1 * box.sizes().norm()) return Vec3::Zero();
  const Vec3 way = unit(box.center());
  // Modellers run a bone along one of its own axes.
  const Vec3 axis = nearest_axis(way);
  if (axis.dot(way) < kSameWayCosine) return 2 * box.center();
  return axis * (box.center().dot(axis) + box.sizes().dot(axis.cwiseAbs()) / 2);
}

}  // namespace

bool is_fan(const Figure& figure, int32_t joint, int count) {
  return std::ranges::count_if(figure.children(joint), [&](int32_t child) {
           return figure.reach(child) > 0 && !figure.is_idle(child) &&
                  figure.distance(joint, child) + figure.reach(child) > 0.6 * figure.reach(joint);
         }) >= count;
}

Vec3 tip_of(const Figure& figure, int32_t joint, int32_t above) {
  const bool has_fingers = is_fan(figure, joint);
  Vec3 flesh = far_side(figure.box(joint));
  Vec3 sum = Vec3::Zero();
  double count = 0;
  for (const int32_t child : figure.children(joint)) {
    const auto seen = [&](const Vec3& beyond) {
      return mean_in_frame(figure.samples(), joint, [&](const Pose& pose) -> Vec3 {
        return pose.from_to(joint, child) + rotate(pose.rotations[child], beyond);
      });
    };
    if (has_fingers || (child == figure.furthest_child(joint) && !figure.has_skin(child))) {
      sum += seen(Vec3::Zero());
      ++count;
    } else if (figure.has_skin(child)) {
      // The second half of a split bone.
      const Vec3 further = seen(far_side(figure.box(child)));
      if (unit(further).dot(unit(flesh)) > kSameWayCosine && further.norm() > flesh.norm())
        flesh = further;
    }
  }
  if (!sum.isZero()) return sum / count;
  if (!flesh.isZero() || above == kNoJoint) return flesh;
  return mean_in_frame({&figure.rest(), 1}, joint,
                       [&](const Pose& pose) { return pose.from_to(above, joint); });
}

double reach_of_flesh(const Figure& figure, int32_t joint) {
  int32_t last = joint;
  while (figure.furthest_child(last) != kNoJoint) last = figure.furthest_child(last);
  return figure.reach(joint) + (figure.has_skin(last) ? far_side(figure.box(last)).norm() : 0);
}

int32_t joint_at_tip(const Figure& figure, int32_t lower, const Vec3& tip) {
  const Pose& pose = figure.samples().back();
  const Vec3 place = pose.positions[lower] + rotate(pose.rotations[lower], tip);
  int32_t nearest = kNoJoint;
  double least = kLooseEndReach * tip.norm();
  for (int32_t joint = 0; joint < figure.joint_count(); ++joint) {
    if (figure.is_idle(joint) || figure.name(joint).is_other_part) continue;
    const double gap = (pose.positions[joint] - place).norm();
    // Its toes may be as near.
    if (gap >= least || figure.contains(joint, lower) || figure.contains(lower, joint) ||
        (nearest != kNoJoint && figure.contains(nearest, joint))) {
      continue;
    }
    nearest = joint;
    least = gap;
  }
  return nearest;
}

}  // namespace marrow
