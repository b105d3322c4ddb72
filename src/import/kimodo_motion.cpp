#include "import/motion_members.h"
#include "import/posed_clip.h"
#include "model/body_skeletons.h"

namespace marrow {
namespace {

// Just above the rounding of float32 joints a few metres from the origin.
constexpr double kKimodoToleranceMetres = 3e-6;
constexpr size_t kWholeSmplxJoints = 55;

BodySkeleton kimodo_skeleton(size_t joints, std::string_view member) {
  using enum BodySkeleton;
  if (joints == kWholeSmplxJoints) return kSmplx22;
  for (const BodySkeleton which : {kSmplx22, kSoma30, kG1, kSoma77}) {
    if (body_skeleton(which).size() == joints) return which;
  }
  fail("unknown-motion",
       {"the member ", member, " has ", joints,
        " joints. A CozyClay take has 27, and Kimodo's skeletons have 22, 30, 34 or 77."});
}

/// Of each frame's `stride` items, keeps the first `kept`.
template <class T>
void keep_first(std::vector<T>& items, size_t stride, size_t kept) {
  const size_t count = items.size() / stride * kept;
  for (size_t i = 0; i < count; ++i) items[i] = items[i / kept * stride + i % kept];
  items.resize(count);
}

}  // namespace

ArchivedMotion read_kimodo(const Members& members) {
  constexpr size_t kAny = MemberReader::kAny;
  const MemberReader reader(members, "bad-motion");
  const bool is_global = reader.has("global_rot_mats");
  const std::string_view member = is_global ? "global_rot_mats" : "local_rot_mats";
  const Shape& shape = reader.array(member, {kAny, kAny, 3, 3}).shape;
  const size_t frames = shape[0];
  const BodySkeleton which = kimodo_skeleton(shape[1], member);
  const Skeleton skeleton = body_skeleton(which);
  const double fps = stated_fps(members).value_or(kKimodoFps);
  check_frames(member, frames, shape[1], fps);

  ArchivedMotion motion{.format = "kimodo", .skeleton = name_of(which), .from_kimodo = true};
  std::vector<Quat> rotations =
      rotations_from_matrices(reader.floats(member, shape), shape[1], member, "bad-motion");
  if (shape[1] > skeleton.size()) {
    keep_first(rotations, shape[1], skeleton.size());
    motion.warnings.push_back(
        {"joints-ignored", join({"only the 22 body joints of ", member,
                                 " are used, as in Kimodo. An AMASS file can move the hands."})});
  }
  if (is_global) make_local(skeleton.parents, rotations);

  if (!reader.has("posed_joints") && reader.has("root_positions")) {
    motion.clip = rooted_clip(skeleton, std::move(rotations),
                              read_vectors(members, "root_positions", {frames, 3}), fps);
    return motion;
  }
  const size_t given = reader.array("posed_joints", {frames, kAny, 3}).shape[1];
  const size_t stride = given == shape[1] ? given : skeleton.size();
  std::vector<Vec3> positions = read_vectors(members, "posed_joints", {frames, stride, 3});
  keep_first(positions, stride, skeleton.size());
  motion.clip =
      rooted_clip(skeleton, std::move(rotations), std::vector<Vec3>(frames, Vec3::Zero()), fps);
  follow_positions(motion.clip, positions, kKimodoToleranceMetres);
  return motion;
}

}  // namespace marrow
