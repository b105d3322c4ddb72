#include <algorithm>

#include "base/rotation.h"
#include "import/motion_members.h"
#include "import/posed_clip.h"
#include "skeleton/body_skeletons.h"

namespace marrow {
namespace {

/// A member that holds the rotations of some consecutive joints.
struct JointRun {
  std::string_view member;
  size_t first;
  size_t count;
};

struct AmassLayout {
  BodySkeleton skeleton;
  std::vector<JointRun> runs;
};

size_t numbers_a_frame(const NdArray& array) {
  return array.shape.empty() || array.shape[0] == 0 ? 0 : array.count() / array.shape[0];
}

AmassLayout whole_layout(const NdArray& poses) {
  using enum BodySkeleton;
  for (const BodySkeleton which : {kSmplx22, kSmpl, kSmplh, kSmplx}) {
    const size_t joints = body_skeleton(which).size();
    if (numbers_a_frame(poses) == joints * 3) return {which, {{"poses", 0, joints}}};
  }
  fail("bad-motion", {"the member poses has shape ", shape_text(poses.shape),
                      "; a frame needs 165 numbers for SMPL-X, 156 for SMPL-H, 72 for SMPL or 66 "
                      "for the body alone."});
}

AmassLayout split_layout(const Members& members) {
  using enum BodySkeleton;
  const bool has_face = members.contains("pose_jaw") || members.contains("pose_eye");
  const bool has_hands = members.contains("pose_hand");
  const bool is_smpl = numbers_a_frame(members.find("pose_body")->second) == size_t{23} * 3;
  if (is_smpl) return {kSmpl, {{"root_orient", 0, 1}, {"pose_body", 1, 23}}};
  AmassLayout layout{has_face    ? kSmplx
                     : has_hands ? kSmplh
                                 : kSmplx22,
                     {{"root_orient", 0, 1}, {"pose_body", 1, kSmplBodyJoints - 1}}};
  if (members.contains("pose_jaw")) layout.runs.push_back({"pose_jaw", kSmplBodyJoints, 1});
  if (members.contains("pose_eye")) layout.runs.push_back({"pose_eye", kSmplBodyJoints + 1, 2});
  if (has_hands) {
    layout.runs.push_back({"pose_hand", kSmplBodyJoints + (has_face ? 3 : 0), kSmplFingerJoints});
  }
  return layout;
}

void read_run(const Members& members, const JointRun& run, size_t frames, std::span<Quat> out) {
  const auto found = members.find(run.member);
  const bool is_nested = found != members.end() && found->second.shape.size() == 3;
  const std::vector<Vec3> turns = read_vectors(
      members, run.member, is_nested ? Shape{frames, run.count, 3} : Shape{frames, run.count * 3});
  const size_t joints = out.size() / frames;
  for (size_t i = 0; i < turns.size(); ++i) {
    out[i / run.count * joints + run.first + i % run.count] = rotation_from_vector(turns[i]);
  }
}

}  // namespace

ArchivedMotion read_amass(const Members& members) {
  const MemberReader reader(members, "bad-motion");
  const size_t frames = reader.array("trans", {MemberReader::kAny, 3}).shape[0];
  const std::optional<double> stated = stated_fps(members);
  const double fps = stated.value_or(kKimodoFps);
  check_frames("trans", frames, 1, fps);
  const auto poses = members.find("poses");
  const bool is_whole = poses != members.end();
  const AmassLayout layout = is_whole ? whole_layout(poses->second) : split_layout(members);
  Skeleton skeleton = body_skeleton(layout.skeleton);
  // Without fingers of its own, the clip leaves the hands to the body.
  const size_t joints = layout.runs.back().first + layout.runs.back().count;
  skeleton.names.resize(joints);
  skeleton.parents.resize(joints);
  skeleton.offsets.resize(joints);
  check_clip_size(frames, joints, 1 / fps);

  std::vector<Quat> rotations(frames * joints, Quat::Identity());
  for (const JointRun& run : layout.runs) read_run(members, run, frames, rotations);
  std::vector<Vec3> roots = read_vectors(members, "trans", {frames, 3});
  for (size_t f = 0; f < frames; ++f) {
    roots[f] = rotate(amass_turn(), roots[f] + skeleton.offsets[0]);
    rotations[f * joints] = multiply(amass_turn(), rotations[f * joints]);
  }
  ArchivedMotion motion{
      .format = "amass",
      .skeleton = name_of(layout.skeleton),
      .clip = rooted_clip(std::move(skeleton), std::move(rotations), std::move(roots), fps),
      // The archive's own files have `poses` as well.
      .from_kimodo =
          layout.skeleton == BodySkeleton::kSmplx && !is_whole && reader.has("mocap_time_length")};
  if (!stated) {
    motion.warnings.push_back({"rate-assumed", "there is no mocap_frame_rate, so 30 fps is used."});
  }
  return motion;
}

}  // namespace marrow
