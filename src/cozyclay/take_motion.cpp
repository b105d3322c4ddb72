#include "cozyclay/take_motion.h"

#include "cozyclay/take_archive.h"
#include "import/posed_clip.h"

namespace marrow {
namespace {

// As far as CozyClay lets a take's joints be from its kinematics before it prefers the joints.
constexpr double kTakeToleranceMetres = 1e-4;

MotionOrTake read_take_motion(ByteView archive) {
  using cskel27::kJointCount;
  MotionOrTake motion{{.format = "take", .skeleton = "cskel27"}};
  const Take& take = motion.take.emplace(read_take(archive, motion.warnings));
  motion.clip = rooted_clip(
      cskel27::skeleton(),
      rotations_from_matrices(take.rot_mats, kJointCount, "local_rot_mats", "bad-motion"),
      std::vector<Vec3>(take.frames, Vec3::Zero()), take.fps);
  std::vector<Vec3> positions(take.frames * kJointCount);
  for (size_t i = 0; i < positions.size(); ++i) positions[i] = load_vec3(&take.posed_joints[i * 3]);
  follow_positions(motion.clip, positions, kTakeToleranceMetres);
  check_bone_sizes(motion.clip);
  return motion;
}

}  // namespace

MotionOrTake read_motion_archive(ByteView archive, const std::optional<Vec3>& up) {
  std::optional<ArchivedMotion> motion = read_body_motion(archive, up);
  return motion ? MotionOrTake{std::move(*motion)} : read_take_motion(archive);
}

}  // namespace marrow
