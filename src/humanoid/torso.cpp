#include "humanoid/torso.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "humanoid/limbs.h"

namespace marrow {
namespace {

// Heights above the shoulders, in torsos: where a skull begins, and is past its joint.
constexpr double kMinHeadHeight = 0.15;
constexpr double kMaxHeadHeight = 0.6;
// A hunched head is this far below the shoulders, and a chest at least this far.
constexpr double kLowestNamedHead = -0.3;
constexpr double kHighestChest = -0.05;
// A pelvis is at -1. Below this, a joint is a root on the floor.
constexpr double kLowestSpine = -1.4;
// Hair or a hat may be bulkier than the skull, which is at least this share of it. A neck is less.
constexpr double kLeastSkullShare = 0.15;
// A head is within this share of the shoulders' width from their middle.
constexpr double kMidline = 0.15;
// In legs from the hip joints. Further off, the joint that all hangs from is a root, not the
// pelvis.
constexpr double kPelvisReach = 0.6;
// As shares of the upper arm: a collar is this far from it, or the second if another is before it.
constexpr double kShortestCollar = 0.05;
constexpr double kShortestSecondCollar = 0.4;

class TorsoSearch {
 public:
  TorsoSearch(const Figure& figure, const Humanoid& body)
      : figure_(figure),
        body_(body),
        left_(body.sides[0]),
        right_(body.sides[1]),
        arms_fork_(figure.common_ancestor(left_.upper_arm, right_.upper_arm)),
        legs_fork_(figure.common_ancestor(left_.upper_leg, right_.upper_leg)) {}

  [[nodiscard]] int32_t head() const {
    int32_t named = kNoJoint;
    int32_t largest = kNoJoint;
    for (int32_t joint = 0; joint < figure_.joint_count(); ++joint) {
      const JointName& name = figure_.name(joint);
      const bool is_named = name.has("head 頭") && !name.is_helper;
      if (!(is_named || figure_.has_skin(joint)) || !is_off_limbs(joint)) continue;
      if (is_named && height(joint) > kLowestNamedHead &&
          (named == kNoJoint || standing_of(joint) > standing_of(named))) {
        named = joint;
      }
      if (figure_.has_skin(joint) && height(joint) > 0 && std::abs(sideways(joint)) < kMidline &&
          (largest == kNoJoint || figure_.box(joint).volume() > figure_.box(largest).volume())) {
        largest = joint;
      }
    }
    // An animator's handle is often the only joint that is called a head.
    const bool is_handle = named != kNoJoint && largest != kNoJoint && !figure_.has_skin(named) &&
                           (figure_.is_idle(named) || figure_.name(named).is_control);
    if (named != kNoJoint && !is_handle) return named;
    const int32_t by_shape = head_by_shape();
    if (largest == kNoJoint) return by_shape;
    const bool is_hair =
        figure_.has_skin(by_shape) && figure_.contains(by_shape, largest) &&
        height(by_shape) > kMinHeadHeight &&
        figure_.box(by_shape).volume() > kLeastSkullShare * figure_.box(largest).volume();
    return is_hair ? by_shape : largest;
  }

  [[nodiscard]] int32_t hips() const {
    int32_t top = figure_.common_ancestor(legs_fork_, arms_fork_);
    if (body_.head != kNoJoint) top = figure_.common_ancestor(top, body_.head);
    const auto is_near = [&](int32_t joint) {
      const double leg = figure_.distance(left_.upper_leg, left_.lower_leg) +
                         figure_.distance(left_.lower_leg, left_.foot);
      return joint != kNoJoint && figure_.distance(joint, left_.upper_leg) < kPelvisReach * leg;
    };
    if (is_near(top) || figure_.has_skin(top)) return top;
    if (is_near(legs_fork_) && figure_.has_skin(legs_fork_)) return legs_fork_;
    int32_t on_trunk = kNoJoint;
    for (const int32_t joint :
         figure_.between(top, body_.head == kNoJoint ? left_.upper_arm : body_.head)) {
      const bool is_better =
          on_trunk == kNoJoint || (figure_.has_skin(joint) && !figure_.has_skin(on_trunk));
      if (is_near(joint) && height(joint) < -0.5 && is_better) on_trunk = joint;
    }
    if (is_near(legs_fork_) && !figure_.has_skin(on_trunk)) return legs_fork_;
    return on_trunk != kNoJoint ? on_trunk : top;
  }

  /// Where the arms fork, if that is on the way to the head; else that way's last joint below them.
  [[nodiscard]] int32_t chest() const {
    const int32_t hips = body_.hips;
    const bool is_above_hips = arms_fork_ != kNoJoint && !figure_.contains(arms_fork_, hips);
    if (is_above_hips && (body_.head == kNoJoint || figure_.contains(arms_fork_, body_.head)))
      return arms_fork_;
    if (body_.head == kNoJoint) return hips;
    int32_t chest = is_above_hips && figure_.contains(hips, arms_fork_) ? arms_fork_ : hips;
    for (const int32_t joint : trunk_to(body_.head)) {
      if (height(joint) < kHighestChest || figure_.contains(joint, left_.upper_arm)) chest = joint;
    }
    return chest;
  }

  /// The joints between the hips and `joint`, or from the level of the hips if it hangs elsewhere.
  [[nodiscard]] std::vector<int32_t> trunk_to(int32_t joint) const {
    const int32_t fork = figure_.common_ancestor(body_.hips, joint);
    std::vector<int32_t> trunk = figure_.between(fork, joint);
    if (fork != body_.hips)
      std::erase_if(trunk, [&](int32_t j) { return height(j) < kLowestSpine; });
    return trunk;
  }

  /// The last joint on the way to the arm that is far enough from it to swing it.
  [[nodiscard]] int32_t collar(int32_t chest, const BodySide& side) const {
    const bool is_loose = !figure_.contains(chest, side.upper_arm);
    const double upper_arm = figure_.distance(side.upper_arm, side.lower_arm);
    int32_t collar = kNoJoint;
    for (const int32_t joint : figure_.between(arms_fork_, side.upper_arm)) {
      const JointName& name = figure_.name(joint);
      // A robot's first motor swings the arm itself.
      if (name.has("pitch") ||
          (is_loose && figure_.distance(joint, side.upper_arm) > 2 * upper_arm))
        continue;
      const double share = figure_.distance(joint, side.upper_arm) / upper_arm;
      if (share > (collar == kNoJoint ? kShortestCollar : kShortestSecondCollar)) collar = joint;
    }
    return collar;
  }

 private:
  /// Among joints of one name: one that moves the mesh, and then one that is no control.
  [[nodiscard]] int standing_of(int32_t joint) const {
    return (figure_.is_idle(joint) ? 0 : 2) + (figure_.name(joint).is_control ? 0 : 1);
  }

  /// Neither in a limb, nor above one, nor hanging from a collar.
  [[nodiscard]] bool is_off_limbs(int32_t joint) const {
    return std::ranges::all_of(body_.sides, [&](const BodySide& side) {
      return figure_.common_ancestor(joint, side.upper_arm) <= arms_fork_ &&
             !figure_.contains(side.upper_leg, joint) && !figure_.contains(joint, side.upper_leg) &&
             !figure_.contains(joint, side.upper_arm);
    });
  }

  [[nodiscard]] double along(int32_t joint, Vec3 (*line)(const Humanoid&, const Pose&)) const {
    return mean_over(figure_.samples(), [&](const Pose& pose) {
      const Vec3 way = line(body_, pose);
      const Vec3 twice =
          pose.from_to(left_.upper_arm, joint) + pose.from_to(right_.upper_arm, joint);
      return twice.dot(way) / (2 * way.squaredNorm());
    });
  }
  [[nodiscard]] double height(int32_t joint) const { return along(joint, torso_vector); }
  [[nodiscard]] double sideways(int32_t joint) const { return along(joint, shoulder_line); }

  [[nodiscard]] int32_t head_by_shape() const {
    int32_t head = kNoJoint;
    double best = 0;
    for (int32_t joint = arms_fork_ + 1; joint < figure_.joint_count(); ++joint) {
      if (arms_fork_ != kNoJoint && !figure_.contains(arms_fork_, joint)) continue;
      if (figure_.name(joint).is_helper || !is_off_limbs(joint) ||
          std::abs(sideways(joint)) > 2 * kMidline)
        continue;
      const double here = height(joint);
      if (here <= best || (head != kNoJoint && here > kMaxHeadHeight)) continue;
      head = joint;
      best = here;
      // Eyes, jaw and hair branch off the skull.
      if (here > kMinHeadHeight && figure_.children(joint).size() > 1) break;
    }
    return head;
  }

  const Figure& figure_;
  const Humanoid& body_;
  const BodySide& left_;
  const BodySide& right_;
  int32_t arms_fork_;
  int32_t legs_fork_;
};

}  // namespace

void find_torso(const Figure& figure, RoleOverrides given, Humanoid& body) {
  const auto settle = [&](size_t role, FunctionRef<int32_t()> find) {
    body.role(role) = given.empty() || given[role] == kDetect ? find() : given[role];
  };
  const TorsoSearch search(figure, body);
  settle(kHeadRole, [&] { return search.head(); });
  settle(kHipsRole, [&] { return search.hips(); });
  if (body.hips == kNoJoint) return;
  const int32_t chest = search.chest();
  for (size_t side = 0; side < 2; ++side)
    settle(limb_role(side, kArm, kUpper) - 1,
           [&] { return search.collar(chest, body.sides[side]); });
  if (chest != body.hips) {
    body.spine = search.trunk_to(chest);
    body.spine.push_back(chest);
  }
  std::erase_if(body.spine, [&](int32_t joint) {
    return joint == body.head || std::ranges::any_of(body.sides, [&](const BodySide& side) {
             return figure.contains(joint, side.upper_leg) || joint == side.shoulder;
           });
  });
  if (body.head != kNoJoint && figure.contains(chest, body.head))
    body.neck = figure.between(chest, body.head);
  std::erase_if(body.neck,
                [&](int32_t joint) { return figure.contains(joint, body.sides[0].upper_leg); });
}

}  // namespace marrow
