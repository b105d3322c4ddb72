#include "ik/fly/leg_size.h"

#include <algorithm>

namespace marrow::fly {
namespace {

bool is_measured(double length) { return length > kTinyLength; }

LegSize measure_leg(const Leg& leg, const Tracks& registered) {
  const Vec3 origin = registered.median_position(leg.joints.front().point);
  LegSize size{is_seen(origin) ? origin : leg.joints.front().rest,
               std::vector<double>(leg.joints.size()), is_seen(origin)};
  for (size_t j = 1; size.is_placed && j < leg.joints.size(); ++j) {
    size.lengths[j] = registered.median_distance(leg.joints[j - 1].point, leg.joints[j].point);
  }
  return size;
}

void share_lengths(LegSize& a, LegSize& b) {
  if (!a.is_placed || !b.is_placed) return;
  for (size_t j = 1; j < a.lengths.size(); ++j) {
    if (!is_measured(a.lengths[j])) a.lengths[j] = b.lengths[j];
    if (!is_measured(b.lengths[j])) b.lengths[j] = a.lengths[j];
    a.lengths[j] = b.lengths[j] = (a.lengths[j] + b.lengths[j]) / 2;
  }
}

}  // namespace

std::vector<LegSize> measure_legs(const Model& model, const Tracks& registered, bool mirror,
                                  Warnings& warnings) {
  std::vector<LegSize> sizes;
  sizes.reserve(model.legs.size());
  for (const Leg& leg : model.legs) sizes.push_back(measure_leg(leg, registered));
  for (size_t i = 0; i < sizes.size(); ++i) {
    const Leg& leg = model.legs[i];
    if (mirror && leg.mirror > i) share_lengths(sizes[i], sizes[*leg.mirror]);
    for (size_t j = 1; j < leg.joints.size(); ++j) {
      if (is_measured(sizes[i].lengths[j])) continue;
      sizes[i].lengths[j] = (leg.joints[j].rest - leg.joints[j - 1].rest).norm();
    }
    if (sizes[i].is_placed) continue;
    warnings.push_back(
        {"leg-not-placed",
         join({"the leg ", quote(leg.name), " has no angles, because its base ",
               quote(model.point_names[leg.joints.front().point]), " was never seen."})});
  }
  const auto is_paired = [](const Leg& leg) { return leg.mirror.has_value(); };
  if (mirror && model.legs.size() > 1 && std::ranges::none_of(model.legs, is_paired)) {
    warnings.push_back({"no-mirror-legs",
                        "no two of these legs are mirror images by the skeleton's symmetries, so "
                        "each keeps its own lengths."});
  }
  return sizes;
}

}  // namespace marrow::fly
