#include "cozyclay/take_archive.h"
#include "cozyclay/take_edits.h"
#include "cozyclay/take_motion.h"
#include "edit/retime.h"
#include "fuzz.h"
#include "import/bvh_clip.h"
#include "import/clip_bvh.h"
#include "retarget/to_target.h"
#include "seed_parts.h"

namespace marrow::fuzz {
namespace {

// A few bytes can describe a motion that is within the limits, and slow under the sanitizers.
constexpr size_t kMostSamples = 4000;
constexpr double kMostSeconds = 20;

bool is_small(size_t frames, size_t joints, double frame_time) {
  return frames * joints <= kMostSamples && frames * frame_time <= kMostSeconds;
}

void require_sound(const Take& take) {
  require(attempt([&] { check_take(take); }), "a conversion gives a take that CozyClay opens");
}

void convert_clip(const Clip& clip, Cleanup cleanup, bool to_take) {
  if (to_take) {
    require_sound(clip_to_take(clip, cleanup).take);
    return;
  }
  const Clip made = retarget(clip, analyse(clip, {}), cskel27_target(), cleanup).conversion.clip;
  require(all_finite(made.rotations) && all_finite(made.translations), "a retarget is finite");
}

/// `choice` picks one use, since each is slower than the reading.
void use_clip(Clip clip, size_t choice) {
  if (!is_small(clip.frame_count, clip.skeleton.size(), clip.frame_time)) return;
  require(attempt([&] { check_and_normalise(clip); }), "a reader's clip is one that calls accept");
  require(all_finite(joint_positions(clip)), "a clip's joints are finite");
  if (choice % 8 != 0) {
    attempt([&] { convert_clip(clip, static_cast<Cleanup>(choice / 8 % 4), choice % 2 == 0); });
    return;
  }
  const std::string text = write_bvh(bvh_from_clip(clip));
  BvhFile again;
  require(attempt([&] { again = parse_bvh(text); }), "a BVH that we write is one that we read");
  require(again.skeleton.size() == clip.skeleton.size() && again.frame_count == clip.frame_count,
          "a clip survives being written");
}

size_t choice_of(ByteView input) { return crc32_of(input); }

Bytes bvh_of(const Clip& clip) { return copy_of(as_byte_view(write_bvh(bvh_from_clip(clip)))); }

NdArray identities(const Shape& shape) { return repeated(shape, {1, 0, 0, 0, 1, 0, 0, 0, 1}); }

}  // namespace

void run_bvh(ByteView input) {
  const size_t choice = choice_of(input);
  const BvhFile file = parse_bvh(as_text(input), choice % 5 < 2);
  if (!is_small(file.frame_count, file.skeleton.size(), file.frame_time)) return;
  if (choice % 7 == 0) attempt([&] { require_sound(studio_bvh_to_take(file).take); });
  use_clip(clip_from_bvh(file, std::nullopt).clip, choice);
}

void run_take(ByteView input) {
  Warnings warnings;
  const Take take = read_take(input, warnings);
  Take again;
  require(attempt([&] { again = read_take(write_take(take), warnings); }) &&
              again.rot_mats == take.rot_mats && again.posed_joints == take.posed_joints,
          "a take survives being written");
  if (!is_small(take.frames, cskel27::kJointCount, 1 / take.fps)) return;
  require_sound(retime(take, 7));
  run_motion(input);
}

void run_motion(ByteView input) { use_clip(read_motion_archive(input).clip, choice_of(input)); }

Seeds bvh_seeds() {
  const Clip arm{.skeleton = {{"Upper arm", "Hand"},
                              {kNoJoint, 0},
                              {Vec3::Zero(), Vec3::UnitX()},
                              {{1, Vec3::UnitY()}}},
                 .frame_count = 3,
                 .frame_time = 0.04,
                 .rotations = std::vector(6, Quat(0.8, 0.6, 0, 0)),
                 .translated_joints = {0, 1},
                 .translations = std::vector(6, Vec3(1.5, -2, 0))};
  return {bvh_of(arm), bvh_of(short_walk(2)), bvh_of(short_walk(12)),
          bvh_of(read_motion_archive(write_take(short_take(3))).clip)};
}

Seeds take_seeds() {
  Take scaled = short_take(2);
  scaled.person_scale = 0.9;
  scaled.bone_scale.assign(cskel27::kJointCount, 1.1F);
  return {write_take(short_take(1)), write_take(short_take(5)), write_take(scaled)};
}

Seeds motion_seeds() {
  const NdArray roots = varied({2, 3});
  const NdArray rate = make_array(std::array{60}, {});
  Seeds seeds{zipped({{"trans", roots}, {"poses", varied({2, 72})}, {"betas", varied({2, 4})}}),
              zipped({{"trans", roots},
                      {"poses", varied({2, 52, 3})},
                      {"mocap_framerate", rate},
                      {"gender", text_array("female")}}),
              zipped({{"trans", roots},
                      {"root_orient", varied({2, 3})},
                      {"pose_body", varied({2, 63})},
                      {"pose_hand", varied({2, 90})},
                      {"pose_jaw", varied({2, 3})},
                      {"pose_eye", varied({2, 6})},
                      {"betas", varied({16})},
                      {"mocap_frame_rate", rate},
                      {"mocap_time_length", rate}}),
              zipped({{"global_rot_mats", identities({1, 2, 55, 3, 3})},
                      {"posed_joints", varied({1, 2, 22, 3})}}),
              zipped({{"transl", roots},
                      {"global_orient", identities({2, 1, 3, 3})},
                      {"body_pose", varied({2, 21, 3})},
                      {"left_hand_pose", varied({2, 45})},
                      {"right_hand_pose", varied({2, 45})}}),
              zipped({{"trans", roots},
                      {"trans_world", roots},
                      {"pose", varied({2, 72})},
                      {"pose_world", varied({2, 72})}}),
              write_npy(varied({2, 322}))};
  for (const size_t joints : {22, 30, 34, 77}) {
    seeds.push_back(zipped({{"local_rot_mats", identities({2, joints, 3, 3})},
                            {"root_positions", roots},
                            {"fps", rate}}));
  }
  return seeds;
}

}  // namespace marrow::fuzz
