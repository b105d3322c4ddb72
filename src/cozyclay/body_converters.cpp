#include "cozyclay/body_converters.h"

#include <algorithm>

#include "base/error.h"
#include "base/function_ref.h"
#include "base/rotation.h"
#include "import/posed_clip.h"
#include "model/body_skeletons.h"
#include "model/kinematics.h"

namespace marrow {
namespace {

using cskel27::kJointCount;

/// How a cskel27 joint follows SMPL.
struct SmplCopy {
  int8_t source;
  // Its bone is swung onto SMPL's from `source` to this; a limb's end keeps its parent's swing.
  int8_t aim;
  // Its bone's length is scaled as the span between these SMPL joints is to that between these own.
  std::array<int8_t, 2> span;
  std::array<int8_t, 2> own_span;
};
constexpr int8_t kUnswung = -1;
constexpr int8_t kAsParent = -2;

// clang-format off
constexpr std::array<SmplCopy, kJointCount> kSmplCopies{{
  {0, kUnswung},
  {3, kUnswung, {0, 9}, {0, 4}}, {6, kUnswung, {0, 9}, {0, 4}},
  {9, kUnswung, {0, 9}, {0, 4}}, {9, kUnswung, {0, 9}, {0, 4}},
  {12, kUnswung}, {15, kUnswung},
  {14, 17, {9, 17}, {4, 8}}, {17, 19, {9, 17}, {4, 8}}, {19, 21, {17, 19}, {8, 9}},
  {21, 23, {19, 21}, {9, 10}}, {21, kAsParent}, {21, kAsParent},
  {13, 16, {9, 16}, {4, 14}}, {16, 18, {9, 16}, {4, 14}}, {18, 20, {16, 18}, {14, 15}},
  {20, 22, {18, 20}, {15, 16}}, {20, kAsParent}, {20, kAsParent},
  {2, 5, {0, 2}, {0, 19}}, {5, 8, {2, 5}, {19, 20}},
  {8, 11, {5, 8}, {20, 21}}, {11, kAsParent, {8, 11}, {21, 22}},
  {1, 4, {0, 1}, {0, 23}}, {4, 7, {1, 4}, {23, 24}},
  {7, 10, {4, 7}, {24, 25}}, {10, kAsParent, {7, 10}, {25, 26}},
}};
// clang-format on

// Video's feet dip through the floor, so the lowest tenth of the frames may.
constexpr double kSmplFloorQuantile = 0.1;
constexpr double kLeastSpanMetres = 1e-6;

/// Fills a frame's 27 world rotations, and returns its root.
using FrameCopier = FunctionRef<Vec3(size_t frame, std::span<double> rotations)>;

double interpolated_quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  const double place = static_cast<double>(values.size() - 1) * fraction;
  const auto below = static_cast<size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   place - std::floor(place));
}

Take copied_take(size_t frames, std::span<const Vec3> offsets, double floor_quantile,
                 FrameCopier copy) {
  using namespace cskel27;
  check_clip_size(frames, kJointCount, 1);
  Take take(frames, 0);
  std::vector<double> lowest(frames);
  std::array<double, Take::kRotationsPerFrame> rotations{};
  std::array<double, Take::kPositionsPerFrame> joints{};
  for (size_t f = 0; f < frames; ++f) {
    const Vec3 root = copy(f, rotations);
    place_joints(kParents, offsets, rotations, {root.data(), 3}, joints);
    to_local_rotations(kParents, rotations, rotations);
    std::ranges::copy(rotations, &take.rot_mats[f * rotations.size()]);
    std::ranges::copy(joints, &take.posed_joints[f * joints.size()]);
    store_vec3(root, &take.root_pos[f * 3]);
    lowest[f] = std::min({joints[kLeftFoot * 3 + 1], joints[kLeftToeBase * 3 + 1],
                          joints[kRightFoot * 3 + 1], joints[kRightToeBase * 3 + 1]});
  }
  check_finite(take);
  const auto floor = static_cast<float>(interpolated_quantile(std::move(lowest), floor_quantile));
  for (std::vector<float>* points : {&take.root_pos, &take.posed_joints}) {
    for (size_t y = 1; y < points->size(); y += 3) (*points)[y] -= floor;
  }
  return take;
}

std::vector<float> performer_scales(std::span<const Vec3> rest) {
  std::vector<float> scales;
  for (const SmplCopy& copy : kSmplCopies) {
    const double span = (rest[copy.span[0]] - rest[copy.span[1]]).norm();
    const double own =
        (cskel27::neutral(copy.own_span[0]) - cskel27::neutral(copy.own_span[1])).norm();
    scales.push_back(span > kLeastSpanMetres ? static_cast<float>(span / own) : 1);
  }
  return scales;
}

std::vector<Quat> rest_swings(std::span<const Vec3> rest) {
  std::vector<Quat> swings(kJointCount, Quat::Identity());
  for (size_t j = 0; j < kJointCount; ++j) {
    const SmplCopy& copy = kSmplCopies.at(j);
    if (copy.aim == kAsParent) swings[j] = swings[cskel27::kParents.at(j)];
    if (copy.aim < 0) continue;
    // Each of these joints is followed by its first child.
    swings[j] =
        rotation_between(cskel27::skeleton().offsets[j + 1], rest[copy.aim] - rest[copy.source]);
  }
  return swings;
}

}  // namespace

Take take_from_smpl(const SmplPoses& poses, std::optional<double> bone_scale) {
  const std::vector<float> scales = bone_scale
                                        ? std::vector(kJointCount, static_cast<float>(*bone_scale))
                                        : performer_scales(poses.rest_joints);
  std::vector<Vec3> offsets = cskel27::skeleton().offsets;
  scale_bones(offsets, std::vector<double>(scales.begin(), scales.end()));
  const std::vector<Quat> swings = rest_swings(poses.rest_joints);
  const std::vector<int32_t> parents = body_skeleton(BodySkeleton::kSmpl).parents;
  std::vector<Quat> worlds(parents.size());
  const auto copy = [&](size_t f, std::span<double> out) {
    worlds[0] = rotation_from_vector(poses.root_turns[f]);
    for (size_t j = 1; j < worlds.size(); ++j) {
      const Vec3& turn = poses.body_turns[f * (worlds.size() - 1) + j - 1];
      worlds[j] = multiply(worlds[parents[j]], rotation_from_vector(turn));
    }
    for (size_t j = 0; j < kJointCount; ++j) {
      store_mat3(multiply(worlds[kSmplCopies.at(j).source], swings[j]).toRotationMatrix(),
                 &out[j * 9]);
    }
    return poses.roots[f];
  };
  Take take = copied_take(poses.roots.size(), offsets, kSmplFloorQuantile, copy);
  take.bone_scale = scales;
  return take;
}

Take take_from_soma(size_t frames, std::span<const int32_t> sources,
                    std::span<const double> rotations, std::span<const Vec3> positions) {
  using namespace cskel27;
  const size_t joints = positions.size() / frames;
  const std::vector<Vec3>& offsets = skeleton().offsets;
  const Vec3& knee = positions[sources[kLeftLeg]];
  const double leg = (knee - positions[sources[kLeftUpLeg]]).norm() +
                     (knee - positions[sources[kLeftFoot]]).norm();
  if (!(leg > 0)) fail("bad-motion", {"the left leg has no length in the first frame."});
  const double stride = (offsets[kLeftLeg].norm() + offsets[kLeftFoot].norm()) / leg;
  return copied_take(frames, offsets, 0, [&](size_t f, std::span<double> out) -> Vec3 {
    for (size_t j = 0; j < kJointCount; ++j) {
      std::copy_n(&rotations[(f * joints + sources[j]) * 9], 9, &out[j * 9]);
    }
    return positions[f * joints + sources[kHips]] * stride;
  });
}

}  // namespace marrow
