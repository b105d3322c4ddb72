#include "ik/people/tracker.h"

#include "base/rotation.h"
#include "ik/landmarks/spline.h"
#include "ik/people/ball_solver.h"
#include "ik/people/posture.h"
#include "ik/rigid_fit.h"

namespace marrow::ik {
namespace {

// How firmly a joint holds its expected rotation: see BallSolver::solve.
constexpr double kLever = 0.01;
// With noisy points it holds it as firmly as their noise over its own likely error, in radians.
constexpr double kLikelyErrorRadians = 0.25;
// Of the time over which the points were smoothed.
constexpr double kRotationShare = 0.8;
constexpr size_t kProgressFrames = 64;
// The first frame starts this stiff and eases, so that the trunk settles before the limbs.
constexpr double kFirstLever = 0.3;
constexpr int kFirstRounds = 32;
constexpr double kRelaxShare = 0.2;
// A joint that turns by more in one frame has been through a cut or a gap, and must settle again.
constexpr double kJumpRadians = 0.7;
constexpr int kJumpRounds = 8;
// The trust in a joint whose points are not all seen, pass by pass. With none it stays the first.
constexpr std::array kGapTrusts{1e-5, 3e-4, 1e-2};

class Tracker {
 public:
  Tracker(const SkeletonModel& model, const Sightings& sightings, double frame_time, Guide* guide)
      : model_(&model),
        sightings_(&sightings),
        guide_(guide),
        lever_(std::max(kLever, guide == nullptr ? 0 : guide->noise() / kLikelyErrorRadians)),
        clip_(still_clip(model, sightings.frame_count(), frame_time)),
        posture_(model, sightings),
        solver_(model, clip_.translated_joints, sightings) {}

  Clip run(Progress progress) && {
    const size_t frames = clip_.frame_count;
    const size_t passes = 1 + (sightings_->has_gaps() ? kGapTrusts.size() : 0);
    size_t solved = 0;
    const auto count = [&] {
      if (solved % kProgressFrames == 0) progress(solved / passes);
      ++solved;
    };
    const size_t first = fullest_frame();
    count();
    start(first);
    for (size_t f = first + 1; f < frames; ++f, count()) follow(f - 1, f);
    for (size_t f = first; f > 0; --f, count()) follow(f, f - 1);
    // Following holds a hidden joint still. Each pass draws a curve through the gap instead, and
    // lets the points that are seen correct it; so the next has more to trust there.
    for (const double trust : std::span(kGapTrusts).first(passes - 1)) {
      bridge(trust);
      for (size_t f = 0; f < frames; ++f, count()) solve(f, lever_, true);
    }
    if (guide_ != nullptr && guide_->detail_seconds() > 0) steady_rotations();
    progress(frames);
    return std::move(clip_);
  }

 private:
  static Clip still_clip(const SkeletonModel& model, size_t frames, double frame_time) {
    Clip clip{model.skeleton, frames, frame_time};
    for (int32_t j = 0; j < std::ssize(model.neutral); ++j) {
      if (model.skeleton.parents[j] == kNoJoint) clip.translated_joints.push_back(j);
    }
    clip.rotations.reserve(frames * model.neutral.size());
    for (size_t f = 0; f < frames; ++f) {
      clip.rotations.insert(clip.rotations.end(), model.neutral.begin(), model.neutral.end());
      for (const int32_t root : clip.translated_joints) {
        clip.translations.push_back(model.skeleton.offsets[root]);
      }
    }
    return clip;
  }

  FramePose pose_at(size_t frame) {
    const size_t joints = clip_.skeleton.size();
    const size_t roots = clip_.translated_joints.size();
    return {std::span(clip_.rotations).subspan(frame * joints, joints),
            std::span(clip_.translations).subspan(frame * roots, roots)};
  }

  [[nodiscard]] size_t fullest_frame() const {
    std::vector<size_t> counts(clip_.frame_count);
    for (size_t f = 0; f < counts.size(); ++f) {
      for (size_t j = 0; j < clip_.skeleton.size(); ++j) counts[f] += sightings_->has(f, j) ? 1 : 0;
    }
    return std::ranges::max_element(counts) - counts.begin();
  }

  /// Lays each root on the points, by those nearest to it above all: they bend least.
  void place_roots(size_t frame) {
    const Skeleton& skeleton = clip_.skeleton;
    const std::vector<Vec3> neutral = neutral_positions(*model_);
    const std::vector<double> paths = path_lengths(skeleton);
    const double reach = reach_of(skeleton);
    std::vector<size_t> trees(skeleton.size());
    std::vector<std::vector<PointPair>> pairs;
    for (size_t j = 0; j < trees.size(); ++j) {
      const int32_t parent = skeleton.parents[j];
      trees[j] = parent == kNoJoint ? pairs.size() : trees[parent];
      if (parent == kNoJoint) pairs.emplace_back();
      if (!sightings_->has(frame, j)) continue;
      const double weight = std::pow(0.1 + paths[j] / reach, -3);
      pairs[trees[j]].push_back({neutral[j], sightings_->point(frame, j), weight});
    }
    const FramePose pose = pose_at(frame);
    for (size_t r = 0; r < pairs.size(); ++r) {
      const RigidMove move = fit_rigid(pairs[r]);
      Quat& rotation = pose.rotations[clip_.translated_joints[r]];
      rotation = multiply(move.rotation, rotation);
      pose.root_positions[r] = rotate(move.rotation, pose.root_positions[r]) + move.translation;
    }
  }

  /// Returns the largest turn that the solver made.
  double solve(size_t frame, double lever, bool is_afresh) {
    const FramePose pose = pose_at(frame);
    if (guide_ != nullptr && is_afresh) guide_->lay(frame, pose.rotations);
    const double turn = solver_.solve(frame, lever, pose);
    if (guide_ != nullptr) guide_->restore(frame, pose.rotations);
    return turn;
  }

  /// `source` is the frame that the pose now fits, and so says which of its joints are sure.
  double settle(size_t source, size_t frame, double lever, bool is_afresh) {
    posture_.relax(source, kRelaxShare, pose_at(frame).rotations);
    return solve(frame, lever, is_afresh);
  }

  void start(size_t frame) {
    place_roots(frame);
    for (int round = 0; round < kFirstRounds; ++round) {
      settle(frame, frame, std::max(lever_, std::ldexp(kFirstLever, -round)), true);
    }
  }

  void follow(size_t from, size_t frame) {
    std::ranges::copy(pose_at(from).rotations, pose_at(frame).rotations.begin());
    std::ranges::copy(pose_at(from).root_positions, pose_at(frame).root_positions.begin());
    for (int round = 0; round < kJumpRounds; ++round) {
      if (settle(round == 0 ? from : frame, frame, lever_, round == 0) < kJumpRadians) break;
    }
  }

  void bridge(double gap_trust) {
    const size_t frames = clip_.frame_count;
    std::vector<double> trust(frames);
    size_t root = 0;
    for (size_t j = 0; j < clip_.skeleton.size(); ++j) {
      for (size_t f = 0; f < frames; ++f) {
        const double doubtful = posture_.is_blind(f, j) ? kGapTrusts.front() : gap_trust;
        trust[f] = posture_.is_sure(f, j) ? 1 : doubtful;
      }
      if (solver_.turns(j) && (guide_ == nullptr || !guide_->drives(j))) bridge_rotations(j, trust);
      if (clip_.skeleton.parents[j] == kNoJoint) bridge_positions(root++, trust);
    }
  }

  /// Smooth points can still give a quick limb an unsteady twist and bend.
  void steady_rotations() {
    const std::vector<double> trust(clip_.frame_count, 1);
    for (size_t j = 0; j < clip_.skeleton.size(); ++j)
      bridge_rotations(j, trust, {kRotationShare * guide_->detail_seconds(), INFINITY});
  }

  void bridge_rotations(size_t joint, std::span<const double> trust,
                        const SplineTimes& times = {}) {
    std::vector<Eigen::Vector4d> track(trust.size());
    for (size_t f = 0; f < track.size(); ++f) {
      track[f] = pose_at(f).rotations[joint].coeffs();
      if (f > 0 && track[f].dot(track[f - 1]) < 0) track[f] *= -1;
    }
    fit_spline(track, trust, clip_.frame_time, times);
    for (size_t f = 0; f < track.size(); ++f) pose_at(f).rotations[joint] = track[f].normalized();
  }

  void bridge_positions(size_t root, std::span<const double> trust) {
    std::vector<Vec3> track(trust.size());
    for (size_t f = 0; f < track.size(); ++f) track[f] = pose_at(f).root_positions[root];
    track = spline_through(track, trust, clip_.frame_time);
    for (size_t f = 0; f < track.size(); ++f) pose_at(f).root_positions[root] = track[f];
  }

  const SkeletonModel* model_;
  const Sightings* sightings_;
  Guide* guide_;
  double lever_;
  Clip clip_;
  Posture posture_;
  BallSolver solver_;
};

}  // namespace

Clip track_skeleton(const SkeletonModel& model, const Sightings& sightings, double frame_time,
                    Guide* guide, Progress progress) {
  return Tracker(model, sightings, frame_time, guide).run(progress);
}

}  // namespace marrow::ik
