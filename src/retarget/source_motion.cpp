#include "retarget/source_motion.h"

#include "base/rotation.h"
#include "limbs/aim.h"

namespace marrow {
namespace {

/// Poses some of a clip's joints by world tracks, relative to its root, at working size.
class ChainPoser {
 public:
  ChainPoser(const Clip& clip, std::span<const int32_t> joints, const TransferPlan& plan)
      : parents_(clip.skeleton.parents),
        plan_(plan),
        chain_(with_ancestors(parents_, joints)),
        translations_(clip),
        positions_(parents_.size()) {}

  /// Returns the point that carries the travel.
  Vec3 move_to(const SourceMotion& motion, size_t frame) {
    const std::span<const Vec3> local = translations_.at(frame);
    for (const int32_t j : chain_) {
      const int32_t parent = parents_[j];
      positions_[j] = parent == kNoJoint
                          ? Vec3(plan_.source.to_working * local[j])
                          : Vec3(positions_[parent] +
                                 rotate(motion.rotations[parent][frame], local[j] * plan_.scale));
    }
    const auto [a, b] = plan_.source.travel_joints;
    return (positions_[a] + positions_[b]) / 2;
  }

  const Vec3& operator[](int32_t joint) const { return positions_[joint]; }

 private:
  std::span<const int32_t> parents_;
  const TransferPlan& plan_;
  std::vector<int32_t> chain_;
  TranslationReader translations_;
  std::vector<Vec3> positions_;
};

std::vector<int32_t> limb_ends(const TransferPlan& plan) {
  const auto& [left, right] = plan.source.roles.sides;
  const auto [a, b] = plan.source.travel_joints;
  return {a, b, left.foot, right.foot, left.hand, right.hand};
}

}  // namespace

SourceMotion source_motion(const Clip& clip, const TransferPlan& plan) {
  const Skeleton& skeleton = clip.skeleton;
  std::vector<int32_t> used = limb_ends(plan);
  for (const Drive& drive : plan.drives) {
    used.push_back(drive.from);
    used.push_back(drive.toward);
  }
  used = with_ancestors(skeleton.parents, used);

  SourceMotion motion{std::vector<std::vector<Quat>>(skeleton.size()),
                      std::vector<Vec3>(clip.frame_count)};
  for (const int32_t j : used) motion.rotations[j].resize(clip.frame_count);
  const Quat turn = decompose(plan.source.to_working).rotation;
  ChainPoser carriers(clip, plan.source.travel_joints, plan);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    const std::span<const Quat> local = clip.rotations_at(f);
    for (const int32_t j : used) {
      const int32_t parent = skeleton.parents[j];
      motion.rotations[j][f] = (parent == kNoJoint ? turn : motion.rotations[parent][f]) * local[j];
    }
    motion.travel[f] = carriers.move_to(motion, f);
  }
  return motion;
}

SourceFeet pose_source(const Clip& clip, SourceMotion& motion, const TransferPlan& plan) {
  const SourcePlan& source = plan.source;
  SourceFeet feet{std::vector<SourceFoot>(clip.frame_count),
                  std::vector<SourceFoot>(clip.frame_count)};
  ChainPoser at(clip, limb_ends(plan), plan);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    const Vec3 shift = motion.travel[f] - at.move_to(motion, f);
    const auto frame = [&](int32_t joint) -> Quat& { return motion.rotations[joint][f]; };
    const auto aim = [&](int32_t upper, int32_t lower, int32_t end) {
      // At the next joint, whatever twist joints lie between.
      aim_bone(frame(upper), at[lower] - at[upper]);
      aim_bone(frame(lower), at[end] - at[lower]);
      if (!source.limbs_are_rolled) roll_onto_hinge(frame(upper), at[end] - at[lower]);
    };
    for (int32_t j = 0; j < std::ssize(source.anatomical); ++j) {
      if (!motion.rotations[j].empty()) frame(j) = multiply(frame(j), source.anatomical[j]);
    }
    for (size_t s = 0; s < 2; ++s) {
      const BodySide& side = source.roles.sides[s];
      const Vec3 ankle = at[side.foot] + shift;
      const Vec3 ball = ankle + rotate(frame(side.foot), source.balls[s]);
      feet[s][f] = {ankle, ball, std::min(ankle.y() - source.ankle_rise, ball.y()),
                    at[side.upper_leg].y() - at[side.foot].y()};
      if (source.anatomical.empty()) continue;
      aim(side.upper_arm, side.lower_arm, side.hand);
      aim(side.upper_leg, side.lower_leg, side.foot);
    }
  }
  return feet;
}

}  // namespace marrow
