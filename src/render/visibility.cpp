#include "render/visibility.h"

#include "base/rotation.h"

namespace marrow::render {
namespace {

// In thicknesses of flesh. A joint of a limb that is within 20 degrees of end on is then hidden.
constexpr double kDeepestJoint = 3;

/// The face of the drawn sample that is nearest to a place in the mask.
std::optional<int32_t> face_near(const Shot& shot, float u, float v) {
  const auto [x, y] = std::pair(static_cast<int32_t>(u), static_cast<int32_t>(v));
  if (!shot.face_of_pixel(x, y)) return std::nullopt;
  const F32x4 across = __builtin_convertvector(kSampleX, F32x4) / kSubpixels - (u - x);
  const F32x4 down = __builtin_convertvector(kSampleY, F32x4) / kSubpixels - (v - y);
  const F32x4 gaps = shot.samples.closeness(x, y) > 0 ? across * across + down * down : splat(9);
  return shot.samples.faces(x, y)[__builtin_ctz(lane_bits(gaps == __builtin_reduce_min(gaps)))];
}

/// How far a point of the skin is from the bones of its part.
double flesh_under(const Vec3& skin, uint8_t part, std::span<const Probe> joints) {
  double least = INFINITY;
  for (const Probe& joint : joints) {
    if (joint.part == part) least = std::min(least, (skin - joint.position).norm());
    if (joint.parent < 0 || joints[joint.parent].part != part) continue;
    least =
        std::min(least, distance_to_segment(skin, joints[joint.parent].position, joint.position));
  }
  return least;
}

Visibility visibility_of(const Shot& shot, size_t subject, const Probe& joint,
                         std::span<const Probe> joints) {
  const View& view = shot.view;
  const F32x4 at = view.project(to_simd(joint.position));
  if (!(at[2] >= view.near && at[0] >= 0 && at[1] >= 0 && at[0] < view.width &&
        at[1] < view.height))
    return Visibility::kOutside;
  const std::optional<int32_t> face = face_near(shot, at[0], at[1]);
  if (!face || Shot::subject_of(*face) != subject) return Visibility::kHidden;
  const Spot spot = shot.spot(*face, at[0], at[1]);
  const Vec3 skin = to_vec3(spot.position);
  const uint8_t part = spot.part();
  const bool shows =
      part < 32 && (joint.own_parts >> part & 1U) != 0 &&
      (skin - joint.position).norm() <= kDeepestJoint * flesh_under(skin, part, joints);
  return shows ? Visibility::kVisible : Visibility::kHidden;
}

}  // namespace

std::vector<Visibility> joint_visibility(const Shot& shot, size_t subject,
                                         std::span<const Probe> joints) {
  std::vector<Visibility> result;
  for (const Probe& joint : joints) result.push_back(visibility_of(shot, subject, joint, joints));
  return result;
}

}  // namespace marrow::render
