#include "retarget/source_motion.h"

#include "base/rotation.h"
#include "limbs/aim.h"

namespace marrow {
namespace {

constexpr double kAlikeCollarsCosine = 0.9;
// A short collar would have to swing wildly to move its shoulder as far as a long one does.
constexpr double kMostCollarGain = 1.5;
constexpr double kUsualCollarMetres = 0.12;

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

std::vector<int32_t> limb_joints(const TransferPlan& plan) {
  const auto& [left, right] = plan.source.roles.sides;
  const auto [a, b] = plan.source.travel_joints;
  // CozyClay's own plan looks only at the soles.
  if (plan.source.anatomical.empty()) return {a, b, left.foot, right.foot};
  std::vector<int32_t> joints{a, b, plan.source.roles.chest(), plan.source.roles.head};
  for (const BodySide& side : {left, right}) {
    for (const LimbKind kind : {kArm, kLeg})
      std::ranges::copy(side.limb(kind), std::back_inserter(joints));
    joints.push_back(side.shoulder);
  }
  return joints;
}

/// Turns a frame the shortest way, so that one of its own directions runs along `line`.
void swing_onto(Quat& frame, const Vec3& own, const Vec3& line) {
  frame = multiply(frame, rotation_between(own, rotate(frame.conjugate(), line)));
}

/// Moves the target's shoulder joints as the source's move on its chest, whatever either's collars
/// are like. The chest then turns by what the collars could not give, so the shoulder line is kept.
void aim_shoulders(const ChainPoser& at, const TransferPlan& plan, SourceMotion& motion, size_t f) {
  const SourcePlan& source = plan.source;
  const auto& own = source.collars;
  const auto& theirs = plan.target.collars;
  const int32_t chest = source.roles.chest();
  Quat& chest_frame = motion.rotations[chest][f];
  const double widths =
      (theirs[0].shoulder - theirs[1].shoulder).norm() / (own[0].shoulder - own[1].shoulder).norm();
  std::array<Quat, 2> collars;  // in the chest's frame
  std::array<Vec3, 2> shoulders;
  for (size_t s = 0; s < 2; ++s) {
    const BodySide& side = source.roles.sides[s];
    const Vec3 shift =
        rotate(chest_frame.conjugate(), at[side.upper_arm] - at[chest]) - own[s].shoulder;
    // A collar's roll means the same only on one that runs the same way.
    const bool is_alike = unit(own[s].bone).dot(unit(theirs[s].bone)) > kAlikeCollarsCosine;
    collars[s] = is_alike ? multiply(chest_frame.conjugate(), motion.rotations[side.shoulder][f])
                          : Quat::Identity();
    const double longer =
        theirs[s].bone.norm() / (own[s].bone.isZero() ? kUsualCollarMetres : own[s].bone.norm());
    const double size = std::isfinite(widths) ? std::min(widths, longer * kMostCollarGain) : 0;
    if (size > 0) swing_onto(collars[s], theirs[s].bone, theirs[s].bone + shift * size);
    shoulders[s] = theirs[s].shoulder - theirs[s].bone + rotate(collars[s], theirs[s].bone);
  }
  const auto& [left, right] = source.roles.sides;
  if (chest != source.roles.hips && !plan.target.roles.spine.empty())
    swing_onto(chest_frame, shoulders[0] - shoulders[1], at[left.upper_arm] - at[right.upper_arm]);
  for (size_t s = 0; s < 2; ++s)
    motion.rotations[collar_track(source, s)][f] = multiply(chest_frame, collars[s]);
}

void place_markers(const ChainPoser& at, const Vec3& shift, const SourcePlan& source,
                   const SourceMotion& motion, size_t f, Markers& markers) {
  const auto place = [&](size_t part, const Vec3& point) {
    markers[part] = {point + shift, point.y() + shift.y() - kUsualFleshMetres[kind_of(part)]};
  };
  const auto from = [&](int32_t joint, const Vec3& offset) -> Vec3 {
    return at[joint] + rotate(motion.rotations[joint][f], offset);
  };
  for (size_t s = 0; s < 2; ++s) {
    const int32_t foot = source.roles.sides[s].foot;
    place(part_of(s, kHeel), at[foot]);
    markers[part_of(s, kHeel)].underside -= source.ankle_rise;
    place(part_of(s, kBall), from(foot, source.balls[s]));
  }
  if (source.anatomical.empty()) return;
  const auto& [left, right] = source.roles.sides;
  place(kSeat, (at[left.upper_leg] + at[right.upper_leg]) / 2);
  place(kBack, (at[left.upper_arm] + at[right.upper_arm]) / 2);
  place(kSkull, from(source.roles.head == kNoJoint ? source.roles.chest() : source.roles.head,
                     usual_skull()));
  for (size_t s = 0; s < 2; ++s) {
    const BodySide& side = source.roles.sides[s];
    place(part_of(s, kKnee), at[side.lower_leg]);
    markers[part_of(s, kToes)] = markers[part_of(s, kBall)];
    place(part_of(s, kElbow), at[side.lower_arm]);
    place(part_of(s, kPalm), at[side.hand]);
    place(part_of(s, kHandTip),
          from(side.hand, {0, -kPalmInForearms * (at[side.hand] - at[side.lower_arm]).norm(), 0}));
  }
}

}  // namespace

SourceMotion source_motion(const Clip& clip, const TransferPlan& plan) {
  const Skeleton& skeleton = clip.skeleton;
  std::vector<int32_t> used = limb_joints(plan);
  for (const Drive& drive : plan.drives) {
    if (drive.from < std::ssize(skeleton.parents)) used.push_back(drive.from);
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

std::vector<Markers> pose_source(const Clip& clip, SourceMotion& motion, const TransferPlan& plan) {
  const SourcePlan& source = plan.source;
  std::vector<Markers> performer(clip.frame_count);
  ChainPoser at(clip, limb_joints(plan), plan);
  if (!source.anatomical.empty())
    motion.rotations.resize(collar_track(source, 2), std::vector<Quat>(clip.frame_count));
  for (size_t f = 0; f < clip.frame_count; ++f) {
    const Vec3 shift = motion.travel[f] - at.move_to(motion, f);
    const auto frame = [&](int32_t joint) -> Quat& { return motion.rotations[joint][f]; };
    const auto aim = [&](const std::array<int32_t, 3>& limb, bool is_stiff) {
      const auto [upper, lower, end] = limb;
      // At the next joint, whatever twist joints lie between.
      aim_bone(frame(upper), at[lower] - at[upper]);
      aim_bone(frame(lower), at[end] - at[lower]);
      if (!source.limbs_are_rolled) roll_onto_hinge(frame(upper), at[end] - at[lower]);
      if (!is_stiff) return;
      aim_bone(frame(upper), at[end] - at[upper]);
      frame(lower) = frame(upper);
    };
    for (int32_t j = 0; j < std::ssize(source.anatomical); ++j) {
      if (!motion.rotations[j].empty()) frame(j) = multiply(frame(j), source.anatomical[j]);
    }
    place_markers(at, shift, source, motion, f, performer[f]);
    if (source.anatomical.empty()) continue;
    for (size_t s = 0; s < 2; ++s) {
      for (const LimbKind kind : {kArm, kLeg})
        aim(source.roles.sides[s].limb(kind), plan.target.is_stiff[s][kind]);
    }
    const auto& [left, right] = source.roles.sides;
    swing_onto(frame(source.roles.hips), Vec3::UnitX(), at[left.upper_leg] - at[right.upper_leg]);
    aim_shoulders(at, plan, motion, f);
  }
  return performer;
}

}  // namespace marrow
