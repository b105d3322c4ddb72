#include "import/motion_archive.h"

#include <algorithm>

#include "base/limits.h"
#include "base/statistics.h"
#include "formats/npz.h"
#include "import/motion_members.h"
#include "import/posed_clip.h"
#include "import/smpl_keys.h"
#include "model/cskel27.h"

namespace marrow {
namespace {

constexpr std::array<std::string_view, 3> kRateMembers{"mocap_frame_rate", "mocap_framerate",
                                                       "fps"};
constexpr std::array<std::string_view, 17> kMotionMembers{
    "local_rot_mats", "global_rot_mats",   "posed_joints", "root_positions", "trans",      "poses",
    "root_orient",    "pose_body",         "pose_hand",    "pose_jaw",       "pose_eye",   "betas",
    "gender",         "mocap_time_length", "v_template",   "expression",     "expressions"};
// Only the AMASS archive's own files have these.
constexpr std::array<std::string_view, 3> kArchiveMembers{"dmpls", "markers_latent",
                                                          "latent_labels"};
// A motion plays without these, and files often hold None there.
constexpr std::array<std::string_view, 4> kOptionalMembers{"gender", "v_template", "expression",
                                                           "expressions"};

Members read_motion_members(ByteView archive, SmplSource& source) {
  if (as_text(archive).starts_with("\x93NUMPY")) {
    source = SmplSource::kMotionX;
    return members_of_motion_x(read_npy({archive.begin(), archive.end()}));
  }
  const auto wanted = [&](std::string_view name) {
    if (std::ranges::count(kArchiveMembers, name) > 0) source = SmplSource::kAmassArchive;
    return std::ranges::count(kMotionMembers, name) + std::ranges::count(kRateMembers, name) > 0 ||
           is_other_smpl_key(name);
  };
  Members members;
  for_each_member(archive, wanted, [&](NpzMember member) {
    if (member.array) {
      members[member.name] = std::move(*member.array);
    } else if (std::ranges::count(kOptionalMembers, member.name) == 0 &&
               !is_other_smpl_key(member.name)) {
      fail("bad-motion", {"the member ", member.name,
                          " holds Python objects, which are never unpickled; it needs numbers."});
    }
  });
  return members;
}

/// Some exporters repeat the shape for every frame.
std::vector<double> read_betas(const Members& members) {
  const auto found = members.find("betas");
  if (found == members.end()) return {};
  const Shape& shape = found->second.shape;
  std::vector<double> betas =
      MemberReader(members, "bad-motion")
          .doubles("betas", Shape(shape.size() == 2 ? 2 : 1, MemberReader::kAny));
  betas.resize(std::min(betas.size(), shape.back()));
  check_limit(betas.size(), limits::kShapeDirections, "the number of betas");
  return betas;
}

std::string read_gender(const Members& members) {
  const auto found = members.find("gender");
  if (found == members.end() || !found->second.dtype.is_string()) return "";
  // Python 2's bytes, Python 3's text and the text of bytes ("b'male'") all have these letters.
  std::string letters;
  for (const uint8_t byte : found->second.data) {
    if (byte != 0) letters += static_cast<char>(byte | 0x20);
  }
  for (const char* gender : {"female", "male", "neutral"}) {
    if (letters.find(gender) != std::string::npos) return gender;
  }
  return "";
}

}  // namespace

void check_bone_sizes(const Clip& clip) {
  for (const std::vector<Vec3>* vectors : {&clip.skeleton.offsets, &clip.translations}) {
    for (const Vec3& vector : *vectors) {
      if ((vector.array().abs() <= limits::kMagnitude).all()) continue;
      fail("bad-motion", {"a joint is ", vector.norm(), " m from its parent, which is too far."});
    }
  }
}

std::optional<double> stated_fps(const Members& members) {
  const MemberReader reader(members, "bad-motion");
  for (const std::string_view name : kRateMembers) {
    if (!reader.has(name)) continue;
    const double fps = reader.scalar(name);
    if (fps <= 0) fail("bad-motion", {name, " is ", fps, "; it must be above zero."});
    return fps;
  }
  return std::nullopt;
}

void check_frames(std::string_view member, size_t frames, size_t joints, double fps) {
  if (frames == 0) fail("bad-motion", {"the member ", member, " has no frames."});
  check_clip_size(frames, joints, 1 / fps);
}

std::vector<Vec3> read_vectors(const Members& members, std::string_view name, const Shape& shape) {
  const std::vector<double> values = MemberReader(members, "bad-motion").doubles(name, shape);
  const size_t bad = first_beyond(values, limits::kMagnitude);
  if (bad < values.size()) {
    fail("bad-motion", {name, " is too large at frame ",
                        bad / (values.size() / members.find(name)->second.shape[0]), "."});
  }
  std::vector<Vec3> vectors(values.size() / 3);
  for (size_t i = 0; i < vectors.size(); ++i) vectors[i] = load_vec3(&values[i * 3]);
  return vectors;
}

std::optional<ArchivedMotion> read_body_motion(ByteView archive, const std::optional<Vec3>& up) {
  SmplSource source = SmplSource::kUnknown;
  Members members = read_motion_members(archive, source);
  const auto local = members.find("local_rot_mats");
  if (local != members.end() && local->second.shape.size() > 1 &&
      local->second.shape[1] == cskel27::kJointCount && local->second.shape.size() < 5) {
    return std::nullopt;
  }
  const bool is_kimodo = local != members.end() || members.contains("global_rot_mats");
  Warnings warnings;
  if (!is_kimodo) use_amass_keys(members, warnings);
  if (!is_kimodo && !members.contains("poses") && !members.contains("pose_body")) {
    fail("unknown-motion",
         {"this npz holds no motion. A CozyClay take has local_rot_mats, Kimodo's motion.npz has "
          "that or global_rot_mats, SMPL parameters have poses, pose_body or body_pose, and "
          "keypoints are (frames, points, 3)."});
  }
  // A generator's batch of one.
  for (auto& [name, array] : members) {
    const size_t rank = name.ends_with("_mats") ? 4 : name == "posed_joints" ? 3 : 2;
    if (is_kimodo && array.shape.size() == rank + 1 && array.shape[0] == 1) {
      array.shape.erase(array.shape.begin());
    }
  }
  ArchivedMotion motion = is_kimodo ? read_kimodo(members) : read_amass(members, up, source);
  motion.warnings.insert(motion.warnings.end(), warnings.begin(), warnings.end());
  check_bone_sizes(motion.clip);
  motion.betas = read_betas(members);
  motion.gender = read_gender(members);
  return motion;
}

}  // namespace marrow
