#include <algorithm>

#include "base/limits.h"
#include "base/rotation.h"
#include "import/motion_members.h"
#include "import/posed_clip.h"
#include "import/smpl_up_axis.h"
#include "model/body_skeletons.h"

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

void stand_upright(ArchivedMotion& motion, const UpAxisGuess& up) {
  Clip& clip = motion.clip;
  const Quat& turn = motion.turn.emplace(upright_turn(up.axis));
  for (size_t f = 0; f < clip.frame_count; ++f) {
    clip.translations[f] = rotate(turn, clip.translations[f]);
    Quat& root = clip.rotations[f * clip.skeleton.size()];
    root = multiply(turn, root);
  }
  if (up.is_clear) return;
  motion.warnings.push_back(up_assumed(up.axis));
}

/// A row for each frame, or one for them all. SMPL-X's own name for it comes first.
void read_face(const Members& members, size_t frames, ArchivedMotion& motion) {
  for (const std::string_view name : {"expression", "expressions"}) {
    const auto found = members.find(name);
    if (found == members.end() || found->second.count() == 0) continue;
    const Shape& shape = found->second.shape;
    const bool is_still = shape.size() < 2 || shape[0] == 1;
    const size_t width = shape.empty() ? 1 : shape.back();
    check_limit(width, limits::kShapeDirections, "the number of expression coefficients");
    check_clip_size(frames, (width + 3) / 4, motion.clip.frame_time);
    const std::vector<double> values =
        MemberReader(members, "bad-motion")
            .doubles(name, shape.size() < 2 ? Shape{width} : Shape{is_still ? 1 : frames, width});
    if (std::ranges::count(values, 0) == std::ssize(values)) continue;
    for (size_t copy = 0; copy < (is_still ? frames : 1); ++copy) {
      motion.expressions.insert(motion.expressions.end(), values.begin(), values.end());
    }
    return;
  }
}

void read_template(const Members& members, ArchivedMotion& motion) {
  const auto found = members.find("v_template");
  if (found == members.end() || found->second.count() == 0) return;
  Shape shape{MemberReader::kAny, 3};
  if (found->second.shape.size() == 3) shape.insert(shape.begin(), 1);
  motion.rest_vertices = read_vectors(members, "v_template", shape);
}

}  // namespace

ArchivedMotion read_amass(const Members& members, const std::optional<Vec3>& up,
                          SmplSource source) {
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
  for (Vec3& root : roots) root += skeleton.offsets[0];
  ArchivedMotion motion{
      .format = "amass",
      .skeleton = name_of(layout.skeleton),
      .clip = rooted_clip(std::move(skeleton), std::move(rotations), std::move(roots), fps),
      // The archive's own files have `poses` as well.
      .from_kimodo =
          layout.skeleton == BodySkeleton::kSmplx && !is_whole && reader.has("mocap_time_length")};
  if (!stated) {
    motion.warnings.push_back(
        {"rate-assumed",
         "there is no mocap_frame_rate, so 30 fps is used. If that is wrong, give --fps."});
  }
  stand_upright(motion, up ? UpAxisGuess{*up, true} : guess_smpl_up(motion.clip, source));
  read_face(members, frames, motion);
  read_template(members, motion);
  return motion;
}

}  // namespace marrow
