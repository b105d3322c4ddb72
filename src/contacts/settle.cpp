#include "contacts/settle.h"

#include <algorithm>
#include <cmath>

#include "base/function_ref.h"
#include "base/rotation.h"
#include "contacts/arms.h"
#include "contacts/holds.h"
#include "contacts/wishes.h"

namespace marrow {
namespace {

using simd::F32x4;

struct Round {
  double fps;
  int iterations;
};
// The constraints are stated again for each round, since the lowest points change as the body
// moves. Corrections are smooth, so most of the way is gone on a few of the frames.
constexpr std::array<Round, 4> kRounds{{{7.5, 4}, {7.5, 4}, {15, 3}, {30, 2}}};
// What is still deeper than this is mended by lifting the whole body.
constexpr double kAllowedDepthMetres = 0.0005;
constexpr double kLiftSeconds = 0.07;
// A clip whose ends are this near, at every part, is a loop that ends on its first frame.
constexpr double kSameEndsMetres = 0.01;
// A knee or an elbow that is bent any faster pops.
constexpr double kMostBendRadiansPerSecond = 100 * kRadiansPerDegree;
// Overlap is costly to measure, so it is sampled.
constexpr double kOverlapSeconds = 0.1;
constexpr double kSureWeight = 0.75;
constexpr double kNoticeableMetres = 1e-3;

/// How readily each value gives, in square metres or radians.
Correction mobility_of(const Puppet& puppet, bool feet_only) {
  const auto all = [](float value, float last = 0) { return F32x4{value, value, value, last}; };
  Correction mobility{F32x4{0.3F, 1, 0.3F, 0}};
  if (!feet_only) {
    mobility[kTrunkTurn] = F32x4{1.5F, 0, 1.5F, 0};
    mobility[kHeadTurn] = all(6);
  }
  for (size_t limb = 0; limb < 4; ++limb) {
    const bool is_arm = limb % 2 == kArm;
    mobility[swing_block(limb)] = all(is_arm ? 10 : 3, puppet.limbs[limb].is_stiff ? 0
                                                       : is_arm                    ? 6
                                                                                   : 10);
    mobility[end_block(limb)] = is_arm ? all(40) : F32x4{20, 150, 0, 0};
  }
  return mobility;
}

/// The furthest that any part is from where it was, on the body.
double pose_change(const Markers& from, const Markers& to) {
  const Vec3 travel = across(to[kSeat].at - from[kSeat].at, Vec3::UnitY());
  double furthest = 0;
  for (size_t part = 0; part < kBodyParts; ++part)
    furthest = std::max(furthest, (to[part].at - from[part].at - travel).norm());
  return furthest;
}

enum class Loop : uint8_t { kNone, kEndsOnFirstFrame, kEndsBeforeFirstFrame };

Loop loop_of(std::span<const Markers> performer) {
  if (performer.size() < 4) return Loop::kNone;
  const double seam = pose_change(performer.back(), performer.front());
  const double step = std::max(pose_change(performer[0], performer[1]),
                               pose_change(performer[performer.size() - 2], performer.back()));
  if (seam < std::max(step / 2, kSameEndsMetres)) return Loop::kEndsOnFirstFrame;
  return seam < 1.5 * step ? Loop::kEndsBeforeFirstFrame : Loop::kNone;
}

bool is_held(size_t part) {
  const BodyPart kind = kind_of(part);
  return kind != kSkull && kind != kBall && kind != kToes && kind != kHandTip;
}

class Settler {
 public:
  Settler(const Puppet& puppet, PuppetMotion motion, std::span<const Markers> performer,
          const Touches& touches, bool feet_only)
      : motion_(motion),
        performer_(performer),
        touches_(touches),
        feet_only_(feet_only),
        frames_(motion.root.size()),
        joints_(motion.worlds.size() / frames_),
        loop_(loop_of(performer)),
        pose_(puppet),
        solver_(mobility_of(puppet, feet_only), kMostBendRadiansPerSecond) {}

  SettleReport run() && {
    for (const Round& round : kRounds) {
      set_rate(round.fps);
      state_wishes();
      solver_.solve(round.iterations);
    }
    apply();
    return report_;
  }

 private:
  /// A held point, and for a foot its ankle and its ball.
  using Points = std::array<Vec3, 2>;

  void set_rate(double fps) {
    const auto steps = static_cast<double>(frames_ - 1);
    poses_ =
        1 + static_cast<size_t>(std::ceil(steps / std::max(1.0, std::round(motion_.fps / fps))));
    frames_per_pose_ = poses_ > 1 ? steps / static_cast<double>(poses_ - 1) : 1;
    // Between poses that are several frames apart, one frame is as good as none.
    const bool repeats_last = loop_ == Loop::kEndsOnFirstFrame || frames_per_pose_ > 2;
    solver_.resample(poses_, motion_.fps / frames_per_pose_,
                     loop_ == Loop::kNone ? 0 : poses_ - (repeats_last ? 1 : 0));
  }

  [[nodiscard]] size_t frame_of(size_t pose) const {
    return std::lround(static_cast<double>(pose) * frames_per_pose_);
  }

  [[nodiscard]] Vec3 in_world(F32x4 place) const { return pose_.origin() + to_vec3(place); }

  void move_to(size_t frame, const Correction& correction) {
    pose_.set(motion_.worlds.subspan(frame * joints_, joints_), motion_.root[frame], correction);
  }

  /// Moves each held part on from `last`, which was at frame `from`.
  void step_holds(size_t from, size_t frame, std::array<Points, kBodyParts>& last,
                  FunctionRef<void(size_t, const HeldStep&)> visit) const {
    const Touches::Frame& touches = touches_.frames[frame];
    const Vec3 ground =
        touches_.ground_velocity * (static_cast<double>(frame - from) / motion_.fps);
    for (size_t part = 0; part < kBodyParts; ++part) {
      if (!is_held(part) || touches.parts[part].holds == 0) continue;
      const bool is_heel = kind_of(part) == kHeel;
      const size_t leg = limb_of(side_of(part), kLeg);
      const Vec3 point =
          in_world(is_heel ? pose_.at(leg, kEnd) : held_point(pose_, part, touches).at);
      const Points now{point, is_heel ? in_world(pose_.tip(leg)) : point};
      const double on_ball = is_heel ? touches.on_ball[side_of(part)] : 0;
      const auto over_ground = [&](const Vec3& heel, const Vec3& ball) {
        return across(heel + (ball - heel) * on_ball - ground, Vec3::UnitY());
      };
      const auto performed = [&](size_t which) -> Vec3 {
        return performer_[frame][which].at - performer_[from][which].at;
      };
      const bool was_held = from != frame && touches_.frames[from].parts[part].holds > 0;
      HeldStep step{touches.parts[part].holds};
      if (was_held)
        step = {step.weight, over_ground(now[0] - last[part][0], now[1] - last[part][1]),
                over_ground(performed(part), performed(part + 1))};
      visit(part, step);
      last[part] = now;
    }
  }

  void state_wishes() {
    std::array<std::vector<HeldStep>, kBodyParts> steps;
    std::array<Points, kBodyParts> last;
    std::vector<std::array<size_t, 3>> holds;  // the row, the part and the pose
    for (size_t pose = 0; pose < poses_; ++pose) {
      const size_t frame = frame_of(pose);
      const Touches::Frame& touches = touches_.frames[frame];
      move_to(frame, solver_.at(pose));
      solver_.begin_pose(pose);
      step_holds(frame_of(pose - std::min<size_t>(pose, 1)), frame, last,
                 [&](size_t part, const HeldStep& step) {
                   steps[part].resize(poses_);
                   steps[part][pose] = step;
                   holds.push_back({solver_.row_count(), part, pose});
                   wish_hold(pose_, part, touches, solver_);
                 });
      if (!feet_only_) {
        wish_clasp(pose_, performer_[frame], solver_);
        wish_clear_arms(pose_, performer_[frame], solver_);
      }
      wish_natural_bends(pose_, solver_.at(pose), solver_);
      wish_heights(pose_, touches, feet_only_, solver_);
    }
    std::array<std::vector<Vec3>, kBodyParts> shifts;
    for (size_t part = 0; part < kBodyParts; ++part)
      shifts[part] = shifts_that_hold(steps[part], loop_ != Loop::kNone);
    for (const auto [row, part, pose] : holds) {
      solver_.raise_goal(row, shifts[part][pose].x());
      solver_.raise_goal(row + 1, shifts[part][pose].z());
    }
  }

  /// How far the lowest point is below where it may be. Notes the gaps.
  double excess_depth(size_t frame, double& gap) {
    const Touches::Frame& touches = touches_.frames[frame];
    const Puppet& puppet = pose_.puppet();
    float lowest = touches.floor;
    for (size_t part = 0; part < kBodyParts; ++part) {
      if (feet_only_ && !is_foot(part)) continue;
      const Touch& touch = touches.parts[part];
      const bool rests = touch.rests > kSureWeight && !puppet.parts[part].clusters.empty();
      const float height = pose_.lowest(part, rests ? INFINITY : lowest).height;
      lowest = std::min(lowest, height);
      if (rests) gap = std::max<double>(gap, height - resting_height(puppet, touches, part));
    }
    return touches.floor - lowest - kAllowedDepthMetres * puppet.size;
  }

  /// At least `depths`, smooth, and alike at a loop's two ends.
  [[nodiscard]] Track lifts_for(Track depths) const {
    const size_t half = frames_in(kLiftSeconds / 2, motion_.fps);
    const size_t pad = loop_ != Loop::kNone ? std::min(4 * half, frames_ - 1) : 0;
    if (loop_ != Loop::kNone)
      depths.front() = depths.back() = std::max(depths.front(), depths.back());
    Track whole(depths.end() - 1 - pad, depths.end() - 1);
    whole.insert(whole.end(), depths.begin(), depths.end());
    whole.insert(whole.end(), depths.begin() + 1, depths.begin() + 1 + pad);
    whole = moving_average(smooth_envelope(moving_maximum(whole, half), half), half);
    return {whole.begin() + pad, whole.end() - pad};
  }

  void note_moves(size_t frame) {
    const Vec3 shift = in_world(pose_.at(0)) - motion_.root[frame];
    report_.worst.shift.note(frame, shift.norm());
    for (size_t side = 0; side < 2; ++side) {
      if (touches_.frames[frame].parts[part_of(side, kHeel)].holds < kSureWeight) continue;
      const size_t leg = limb_of(side, kLeg);
      F32x4 moved{};
      for (const LimbJoint joint : {kUpper, kLower}) {
        const F32x4 bone = pose_.at(leg, static_cast<LimbJoint>(joint + 1)) - pose_.at(leg, joint);
        moved += bone - simd::rotate(simd::conjugate(pose_.turn(piece_of(leg, joint))), bone);
      }
      report_.holds.add(horizontal_distance(to_vec3(moved), -shift));
      if (moved[1] > kNoticeableMetres) report_.lifts.legs.add(moved[1]);
    }
  }

  /// Moves an ankle by swinging its whole leg, whose lines from the hip are given.
  void swing_leg(size_t leg, std::span<const Vec3> lines, std::span<const Vec3> shifts) {
    for (size_t frame = 0; frame < frames_; ++frame) {
      if (shifts[frame].isZero()) continue;
      const Quat swing = rotation_between(lines[frame], lines[frame] + shifts[frame]);
      for (const Puppet::Bone& bone : pose_.puppet().bones) {
        Quat& world = motion_.worlds[frame * joints_ + bone.joint];
        if (bone.piece == piece_of(leg, kUpper) || bone.piece == piece_of(leg, kLower))
          world = multiply(swing, world);
      }
    }
  }

  void apply() {
    Track depths(frames_);
    Track gaps(frames_, -INFINITY);
    const size_t overlap_step = frames_in(kOverlapSeconds, motion_.fps);
    Pair<std::vector<HeldStep>> steps;
    Pair<std::vector<Vec3>> legs;
    steps.fill(std::vector<HeldStep>(frames_));
    legs.fill(std::vector<Vec3>(frames_));
    std::array<Points, kBodyParts> last;
    const Puppet& puppet = pose_.puppet();
    for (size_t frame = 0; frame < frames_; ++frame) {
      const double pose =
          std::min(static_cast<double>(frame) / frames_per_pose_, static_cast<double>(poses_ - 1));
      const Correction correction = solver_.between(pose);
      move_to(frame, correction);
      depths[frame] = excess_depth(frame, gaps[frame]);
      if (!feet_only_ && frame % overlap_step == 0)
        report_.worst.overlap.note(frame, arm_overlap(pose_));
      step_holds(
          frame - std::min<size_t>(frame, 1), frame, last, [&](size_t part, const HeldStep& step) {
            if (kind_of(part) == kHeel) {
              const size_t leg = limb_of(side_of(part), kLeg);
              steps[side_of(part)][frame] = step;
              legs[side_of(part)][frame] = to_vec3(pose_.at(leg, kEnd) - pose_.at(leg, kUpper));
            }
            if (step.weight > kSureWeight)
              report_.worst.slide.note(frame, step.own.norm() * motion_.fps);
          });
      note_moves(frame);
      motion_.root[frame] += to_vec3(correction[kShift]);
      pose_.turn_joints(motion_.worlds.subspan(frame * joints_, joints_));
    }
    for (size_t side = 0; side < 2; ++side)
      swing_leg(limb_of(side, kLeg), legs[side], shifts_that_steady(steps[side], motion_.fps));
    const Track lifts = lifts_for(depths);
    for (size_t frame = 0; frame < frames_; ++frame) {
      motion_.root[frame].y() += lifts[frame];
      if (lifts[frame] > kNoticeableMetres) report_.lifts.body.add(lifts[frame]);
      report_.worst.depth.note(frame,
                               depths[frame] + kAllowedDepthMetres * puppet.size - lifts[frame]);
      report_.worst.gap.note(frame, gaps[frame] + lifts[frame]);
    }
  }

  PuppetMotion motion_;
  std::span<const Markers> performer_;
  const Touches& touches_;
  bool feet_only_;
  size_t frames_;
  size_t joints_;
  Loop loop_;
  size_t poses_ = 1;
  double frames_per_pose_ = 1;
  PuppetPose pose_;
  SmoothSolver solver_;
  SettleReport report_;
};

}  // namespace

SettleReport settle(const Puppet& puppet, PuppetMotion motion, std::span<const Markers> performer,
                    const Touches& touches, bool feet_only) {
  return Settler(puppet, motion, performer, touches, feet_only).run();
}

}  // namespace marrow
