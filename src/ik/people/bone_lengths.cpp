#include "ik/people/bone_lengths.h"

#include "base/statistics.h"

namespace marrow::ik {
namespace {

// A distance across a joint changes with the pose, so it counts only where no bone is seen whole.
constexpr double kLooseSpanWeight = 1e-3;

// A trunk is longest when it is straight.
constexpr double kUprightQuantile = 0.7;

/// Zero when the two are never seen together.
double median_distance(const Sightings& sightings, int32_t a, int32_t b) {
  std::vector<double> distances;
  for (size_t f = 0; f < sightings.frame_count(); ++f) {
    if (!sightings.has(f, a) || !sightings.has(f, b)) continue;
    distances.push_back((sightings.point(f, a) - sightings.point(f, b)).norm());
  }
  return median(std::move(distances));
}

/// Sizes the collars and the spine, where they are not seen, by the shoulders and the hips.
void measure_trunk(SkeletonModel& model, const Sightings& sightings) {
  const Humanoid& body = *model.body;
  const auto& [left, right] = body.sides;
  const auto scale_path = [&](int32_t top, int32_t joint, double factor) {
    if (!is_ancestor(model.skeleton.parents, top, joint)) return;
    for (; joint != top; joint = model.skeleton.parents[joint])
      model.skeleton.offsets[joint] *= std::clamp(factor, 0.5, 2.0);
  };
  std::vector<Vec3> at = neutral_positions(model);
  const double width = median_distance(sightings, left.upper_arm, right.upper_arm);
  const double own_width = (at[left.upper_arm] - at[right.upper_arm]).norm();
  if (width * own_width > 0 && !sightings.is_tracked(left.shoulder) &&
      !sightings.is_tracked(body.chest())) {
    for (const BodySide& side : body.sides)
      scale_path(body.chest(), side.upper_arm, width / own_width);
  }
  if (std::ranges::any_of(body.spine, [&](int32_t j) { return sightings.is_tracked(j); })) return;
  const auto trunk = [&](auto place) {
    return (place(left.upper_arm) + place(right.upper_arm) - place(left.upper_leg) -
            place(right.upper_leg))
               .norm() /
           2;
  };
  std::vector<double> lengths;
  for (size_t f = 0; f < sightings.frame_count(); ++f) {
    const double length = trunk([&](int32_t j) {
      return sightings.has(f, j) ? sightings.point(f, j) : Vec3(NAN, NAN, NAN);
    });
    if (std::isfinite(length)) lengths.push_back(length);
  }
  at = neutral_positions(model);
  const double spine = (at[body.chest()] - at[body.hips]).norm();
  if (lengths.empty() || spine == 0) return;
  const double lack = quantile(lengths, kUprightQuantile) - trunk([&](int32_t j) { return at[j]; });
  scale_path(body.hips, body.chest(), 1 + lack / spine);
}

}  // namespace

double measure_scale(const SkeletonModel& model, const Sightings& sightings) {
  const std::vector<Vec3> neutral = neutral_positions(model);
  std::vector<std::pair<double, double>> ratios;  // each with its weight
  double total = 0;
  int32_t previous = kNoJoint;
  for (int32_t j = 0; j < std::ssize(neutral); ++j) {
    if (!sightings.is_tracked(j)) continue;
    const int32_t parent = model.skeleton.parents[j];
    const bool is_bone = sightings.is_tracked(parent);
    const int32_t other = is_bone ? parent : previous;
    previous = j;
    if (other == kNoJoint) continue;
    const double length = (neutral[j] - neutral[other]).norm();
    const double measured = median_distance(sightings, j, other);
    if (length == 0 || measured == 0) continue;
    ratios.emplace_back(measured / length, is_bone ? length : length * kLooseSpanWeight);
    total += ratios.back().second;
  }
  std::ranges::sort(ratios);
  double below = 0;
  for (const auto& [ratio, weight] : ratios) {
    below += weight;
    if (below >= total / 2) return ratio;
  }
  return 1;
}

void measure_bones(SkeletonModel& model, const Sightings& sightings) {
  std::vector<Vec3>& offsets = model.skeleton.offsets;
  const auto factor = [&](int32_t a, int32_t b, double length) {
    const double measured = median_distance(sightings, a, b);
    return measured > 0 && length > 0 ? measured / length : 1;
  };
  std::vector<std::vector<int32_t>> orphans(offsets.size());  // tracked, below a joint that is not
  for (int32_t j = 0; j < std::ssize(offsets); ++j) {
    const int32_t parent = model.skeleton.parents[j];
    if (parent == kNoJoint || !sightings.is_tracked(j)) continue;
    if (sightings.is_tracked(parent)) {
      offsets[j] *= factor(j, parent, offsets[j].norm());
    } else {
      orphans[parent].push_back(j);
    }
  }
  // Two hips with no pelvis between them still show their distance apart.
  for (const std::vector<int32_t>& pair : orphans) {
    if (pair.size() != 2) continue;
    const Vec3 span = offsets[pair[0]] - offsets[pair[1]];
    const Vec3 gain = span * (factor(pair[0], pair[1], span.norm()) - 1) / 2;
    offsets[pair[0]] += gain;
    offsets[pair[1]] -= gain;
  }
  if (model.body) measure_trunk(model, sightings);
}

}  // namespace marrow::ik
