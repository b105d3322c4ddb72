#include "retarget/source_motion.h"

#include <limits>

namespace marrow {
namespace {

/// The joints and all above them, parents first.
std::vector<int32_t> with_ancestors(const Skeleton& skeleton, std::span<const int32_t> joints) {
  std::vector<bool> needed(skeleton.size());
  for (int32_t joint : joints) {
    for (; joint != kNoJoint && !needed[joint]; joint = skeleton.parents[joint]) {
      needed[joint] = true;
    }
  }
  std::vector<int32_t> ordered;
  for (int32_t j = 0; j < std::ssize(needed); ++j) {
    if (needed[j]) ordered.push_back(j);
  }
  return ordered;
}

/// Positions in one frame along `chain`, which holds each of its joints' ancestors.
void place_chain(const Skeleton& skeleton, std::span<const int32_t> chain,
                 const SourceMotion& motion, size_t frame, std::span<const Vec3> translations,
                 std::span<Vec3> positions) {
  for (const int32_t j : chain) {
    const int32_t parent = skeleton.parents[j];
    positions[j] = translations[j];
    if (parent != kNoJoint) {
      positions[j] = positions[parent] + motion.rotations[parent][frame] * translations[j];
    }
  }
}

}  // namespace

SourceMotion source_motion(const Clip& clip, const TransferPlan& plan) {
  const Skeleton& skeleton = clip.skeleton;
  std::vector<int32_t> used = plan.source_of;
  used.push_back(plan.travel_joint);
  used = with_ancestors(skeleton, used);
  const std::vector<int32_t> carriers = with_ancestors(skeleton, {&plan.travel_joint, 1});

  SourceMotion motion{std::vector<std::vector<Quat>>(skeleton.size()),
                      std::vector<Vec3>(clip.frame_count)};
  for (const int32_t j : used) motion.rotations[j].resize(clip.frame_count);
  TranslationReader translations(clip);
  std::vector<Vec3> positions(skeleton.size());
  for (size_t f = 0; f < clip.frame_count; ++f) {
    const std::span<const Quat> local = clip.rotations_at(f);
    for (const int32_t j : used) {
      const int32_t parent = skeleton.parents[j];
      motion.rotations[j][f] =
          parent == kNoJoint ? local[j] : motion.rotations[parent][f] * local[j];
    }
    place_chain(skeleton, carriers, motion, f, translations.at(f), positions);
    motion.travel[f] = positions[plan.travel_joint] * plan.scale;
  }
  return motion;
}

Track sole_heights(const Clip& clip, const SourceMotion& motion, const TransferPlan& plan) {
  const auto& [left, right] = plan.source_roles.sides;
  std::vector<int32_t> soles{left.foot, left.toes, right.foot, right.toes};
  std::erase(soles, kNoJoint);
  std::vector<int32_t> chain = soles;
  chain.push_back(plan.travel_joint);
  chain = with_ancestors(clip.skeleton, chain);

  Track heights(clip.frame_count);
  TranslationReader translations(clip);
  std::vector<Vec3> positions(clip.skeleton.size());
  for (size_t f = 0; f < clip.frame_count; ++f) {
    place_chain(clip.skeleton, chain, motion, f, translations.at(f), positions);
    double lowest = std::numeric_limits<double>::infinity();
    for (const int32_t j : soles) lowest = std::min(lowest, positions[j].y());
    heights[f] = motion.travel[f].y() + (lowest - positions[plan.travel_joint].y()) * plan.scale;
  }
  return heights;
}

}  // namespace marrow
