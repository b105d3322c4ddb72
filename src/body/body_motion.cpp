#include "body/body_motion.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/rotation.h"
#include "base/statistics.h"
#include "import/posed_clip.h"

namespace marrow {

std::vector<Quat> relaxed_pose(const BodyFile& body, std::span<const double> values) {
  constexpr std::string_view kName = "the relaxed hands' array";
  const size_t joints = body.skeleton.size();
  if (body.is_soma()) {
    return rotations_from_matrices(std::vector<float>(values.begin(), values.end()), joints, kName,
                                   "bad-argument");
  }
  std::vector<Quat> pose(joints, Quat::Identity());
  if (body.family != BodySkeleton::kSmpl) {
    turn_joints(pose, joints, {joints - kSmplFingerJoints, kSmplFingerJoints}, values, kName);
  }
  return pose;
}

BodyMotion bind_clip(const BodyFile& body, std::span<const Quat> relaxed, const Clip& clip,
                     bool own_bones) {
  const std::vector<std::string>& names = body.skeleton.names;
  if (clip.skeleton.names[0] != names[0] || (own_bones && clip.skeleton.names != names)) {
    fail("bad-argument", {"this clip is not on the body's joints, whose root is ", names[0],
                          ". Retarget it onto the body's own target()."});
  }
  check_clip_size(clip.frame_count, names.size(), clip.frame_time);
  std::vector<size_t> sources;
  sources.reserve(names.size());
  for (const std::string& name : names) {
    sources.push_back(std::ranges::find(clip.skeleton.names, name) - clip.skeleton.names.begin());
  }
  BodyMotion motion;
  motion.rotations.reserve(clip.frame_count * names.size());
  TranslationReader translations(clip);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    const std::span<const Quat> given = clip.rotations_at(f);
    for (size_t j = 0; j < names.size(); ++j) {
      motion.rotations.push_back(sources[j] < given.size() ? given[sources[j]] : relaxed[j]);
    }
    const std::span<const Vec3> kept = translations.at(f).first(own_bones ? names.size() : 1);
    motion.translations.insert(motion.translations.end(), kept.begin(), kept.end());
  }
  return motion;
}

Clip clip_from_matrices(const BodyFile& body, std::span<const float> matrices, bool are_global,
                        std::vector<Vec3> roots, double fps) {
  const size_t joints = matrices.size() / 9 / roots.size();
  const Skeleton brief =
      body_skeleton(body.is_soma() ? BodySkeleton::kSoma30 : BodySkeleton::kSmplx22);
  const Skeleton& skeleton = joints == brief.size() ? brief : body.skeleton;
  if (matrices.size() != roots.size() * skeleton.size() * 9) {
    fail("bad-argument",
         {"rotations has ", matrices.size(), " numbers; ", roots.size(), " frames need a 3x3 for ",
          brief.size(), " or ", body.skeleton.size(), " joints each."});
  }
  std::vector<Quat> rotations =
      rotations_from_matrices(matrices, joints, "rotations", "bad-argument");
  if (are_global) make_local(skeleton.parents, rotations);
  Clip clip = rooted_clip(skeleton, std::move(rotations), std::move(roots), fps);
  check_and_normalise(clip);
  return clip;
}

void turn_joints(std::span<Quat> rotations, size_t joints, JointRange range,
                 std::span<const double> turns, std::string_view name) {
  const size_t frames = rotations.size() / joints;
  if (turns.size() != range.count * 3 && turns.size() != frames * range.count * 3) {
    fail("bad-argument", {name, " has ", turns.size(), " numbers; it needs ", range.count * 3,
                          ", or that many for each of the ", frames, " frames."});
  }
  const size_t bad = first_beyond(turns, limits::kMagnitude);
  if (bad < turns.size()) fail("bad-argument", {name, "[", bad, "] is not finite, or too large."});
  for (size_t i = 0; i < frames * range.count; ++i) {
    rotations[i / range.count * joints + range.first + i % range.count] =
        rotation_from_vector(load_vec3(&turns[i * 3 % turns.size()]));
  }
}

void turn_root(BodyMotion& motion, size_t joints, const Mat3& rotation) {
  const size_t frames = motion.rotations.size() / joints;
  const size_t tracks = motion.translations.size() / frames;
  const Quat turn(rotation);
  for (size_t f = 0; f < frames; ++f) {
    motion.rotations[f * joints] = multiply(turn, motion.rotations[f * joints]);
    motion.translations[f * tracks] = rotate(turn, motion.translations[f * tracks]);
  }
}

}  // namespace marrow
