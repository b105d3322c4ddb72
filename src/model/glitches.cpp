#include "model/glitches.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "base/statistics.h"

namespace marrow {
namespace {

// Lengths are in the skeleton's reach from its first fork, which is about a leg. A jump is further
// than the first, faster than the second, and several times the clip's own usual step.
constexpr double kLeastJump = 0.4;
constexpr double kFastestPerSecond = 15;
constexpr double kJumpOverUsualStep = 5;
// The root mean square of the joints' turns. No body turns them all so far, or so fast.
constexpr double kLeastTurnDegrees = 45;
constexpr double kFastestDegreesPerSecond = 1350;
// A frame with no rotation at all is blank if its neighbour is this far from that.
constexpr double kBlankTurnDegrees = 10;
// A longer stretch is a cut to another motion.
constexpr double kLongestGlitchSeconds = 0.25;
constexpr size_t kMostListedStretches = 6;

double reach_from_fork(const Skeleton& skeleton) {
  const std::vector<Affine> worlds = skeleton.rest_worlds();
  std::vector<double> reach(skeleton.size());
  std::vector<int> branches(skeleton.size());
  double longest = 0;
  for (size_t joint = skeleton.size(); joint-- > 0;) {
    const int32_t parent = skeleton.parents[joint];
    if (branches[joint] > 1) longest = std::max(longest, reach[joint]);
    if (parent == kNoJoint) continue;
    const double bone = (worlds[joint].translation() - worlds[parent].translation()).norm();
    reach[parent] = std::max(reach[parent], reach[joint] + bone);
    // A root on the floor also holds meshes and markers, but no second body.
    if (reach[joint] > 0) ++branches[parent];
  }
  return longest;
}

/// Into each frame from the one before: how far any joint is moved, in the world's lengths.
std::vector<double> steps_of(const Clip& clip) {
  const std::vector<Affine> worlds = clip.skeleton.rest_worlds();
  const size_t tracks = clip.translated_joints.size();
  std::vector<double> steps(clip.frame_count);
  for (size_t t = 0; t < tracks; ++t) {
    const int32_t joint = clip.translated_joints[t];
    // Props and handles are put in place from one frame to the next.
    if (std::ranges::count(clip.skeleton.parents, joint) == 0) continue;
    const int32_t parent = clip.skeleton.parents[joint];
    const double size = parent == kNoJoint ? 1 : worlds[parent].linear().col(0).norm();
    for (size_t frame = 1; frame < clip.frame_count; ++frame) {
      const size_t at = frame * tracks + t;
      steps[frame] = std::max(
          steps[frame], size * (clip.translations[at] - clip.translations[at - tracks]).norm());
    }
  }
  return steps;
}

bool is_blank(std::span<const Quat> rotations) {
  return std::ranges::all_of(rotations,
                             [](const Quat& each) { return each.vec().squaredNorm() < 1e-8; });
}

/// The root mean square of the sines of half of each joint's turn.
double mean_turn(std::span<const Quat> from, std::span<const Quat> to) {
  double sum = 0;
  for (size_t joint = 0; joint < from.size(); ++joint) {
    const double cosine = from[joint].dot(to[joint]);
    sum += 1 - cosine * cosine;
  }
  return std::sqrt(std::max(sum, 0.0) / static_cast<double>(from.size()));
}

/// The first frame of each stretch, and then the frame count.
std::vector<size_t> stretches_of(const Clip& clip, double reach) {
  const auto half_sine = [](double degrees) {
    return std::sin(std::min(degrees, 180.0) * kRadiansPerDegree / 2);
  };
  const std::vector<double> steps = steps_of(clip);
  const double jump = std::max(reach * std::max(kLeastJump, kFastestPerSecond * clip.frame_time),
                               kJumpOverUsualStep * median(steps));
  const double turn =
      half_sine(std::max(kLeastTurnDegrees, kFastestDegreesPerSecond * clip.frame_time));
  std::vector<size_t> starts{0};
  for (size_t frame = 1; frame < clip.frame_count; ++frame) {
    const std::span<const Quat> from = clip.rotations_at(frame - 1);
    const std::span<const Quat> to = clip.rotations_at(frame);
    const double most = is_blank(from) || is_blank(to) ? half_sine(kBlankTurnDegrees) : turn;
    if (steps[frame] > jump || mean_turn(from, to) > most) starts.push_back(frame);
  }
  starts.push_back(clip.frame_count);
  return starts;
}

template <class T, class Blend>
void bridge_rows(std::vector<T>& values, size_t frames, size_t frame, size_t from, size_t to,
                 Blend blend) {
  const size_t width = values.size() / frames;
  const double share =
      from == to ? 0 : static_cast<double>(frame - from) / static_cast<double>(to - from);
  for (size_t i = 0; i < width; ++i)
    values[frame * width + i] = blend(values[from * width + i], values[to * width + i], share);
}

}  // namespace

std::vector<size_t> find_glitches(const Clip& clip) {
  const double reach = reach_from_fork(clip.skeleton);
  // Poses that are a second apart have no speed to go by.
  if (reach == 0 || clip.frame_time > kLongestGlitchSeconds / 2) return {};
  const std::vector<size_t> starts = stretches_of(clip, reach);
  const auto length = [&](size_t stretch) { return starts[stretch + 1] - starts[stretch]; };
  size_t longest = 0;
  for (size_t stretch = 0; stretch + 1 < starts.size(); ++stretch)
    longest = std::max(longest, length(stretch));
  const double most =
      std::min(kLongestGlitchSeconds / clip.frame_time, static_cast<double>(longest) / 3);
  std::vector<size_t> frames;
  for (size_t stretch = 0; stretch + 1 < starts.size(); ++stretch) {
    if (static_cast<double>(length(stretch)) > most) continue;
    for (size_t frame = starts[stretch]; frame < starts[stretch + 1]; ++frame)
      frames.push_back(frame);
  }
  return frames;
}

void bridge_frames(Clip& clip, std::span<const size_t> frames) {
  const auto mix = [](const Vec3& a, const Vec3& b, double share) -> Vec3 {
    return a + (b - a) * share;
  };
  for (size_t first = 0, last = 0; first < frames.size(); first = ++last) {
    while (last + 1 < frames.size() && frames[last + 1] == frames[last] + 1) ++last;
    const size_t after = frames[last] + 1;
    const size_t from = frames[first] > 0 ? frames[first] - 1 : after;
    const size_t to = after < clip.frame_count ? after : from;
    for (size_t frame = frames[first]; frame < after; ++frame) {
      bridge_rows(clip.rotations, clip.frame_count, frame, from, to, slerp);
      bridge_rows(clip.translations, clip.frame_count, frame, from, to, mix);
      bridge_rows(clip.scales, clip.frame_count, frame, from, to, mix);
    }
  }
}

void repair_glitches(Clip& clip, Warnings& warnings) {
  const std::vector<size_t> frames = find_glitches(clip);
  if (frames.empty()) return;
  bridge_frames(clip, frames);
  warnings.push_back({"bridged-glitches", join({"the glitch in ", describe_frames(frames),
                                                " was bridged from the frames beside it."})});
}

std::string describe_frames(std::span<const size_t> frames) {
  std::string text = frames.size() > 1 ? "frames " : "frame ";
  for (size_t first = 0, last = 0, listed = 0; first < frames.size(); first = ++last) {
    if (listed++ == kMostListedStretches)
      return join({text, " and ", frames.size() - first, " more"});
    while (last + 1 < frames.size() && frames[last + 1] == frames[last] + 1) ++last;
    text += join({first > 0 ? ", " : "", frames[first]});
    if (last > first) text += join({" to ", frames[last]});
  }
  return text;
}

}  // namespace marrow
