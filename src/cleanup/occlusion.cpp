#include "cleanup/occlusion.h"

#include <cmath>

#include "base/statistics.h"

namespace marrow {
namespace {

constexpr double kMaxGapSeconds = 0.8;
constexpr double kMaxDriftMetres = 0.12;
// Any higher is a real jump on the spot.
constexpr double kMaxLiftMetres = 0.25;

}  // namespace

size_t bridge_occlusions(Flags& contact, std::span<const Vec3> ankles, double planted_height,
                         double fps) {
  const auto lifted = [&](const Vec3& ankle) {
    return ankle.y() - planted_height > kMaxLiftMetres;
  };
  const std::vector<Run> runs = runs_of(contact);
  size_t filled = 0;
  for (size_t i = 1; i < runs.size(); ++i) {
    const Run gap{runs[i - 1].end, runs[i].begin};
    if (static_cast<double>(gap.length()) > std::round(kMaxGapSeconds * fps) ||
        horizontal_distance(ankles[gap.begin - 1], ankles[gap.end]) > kMaxDriftMetres ||
        std::ranges::any_of(ankles.subspan(gap.begin, gap.length()), lifted)) {
      continue;
    }
    set_run(contact, gap, true);
    filled += gap.length();
  }
  return filled;
}

double planted_ankle_height(const LowerBody& body, const Pair<Flags>& contact) {
  Track heights;
  for (size_t side = 0; side < 2; ++side) {
    for (size_t f = 0; f < body.frames(); ++f) {
      if (contact[side][f]) heights.push_back(body.legs[side][f].ankle.y());
    }
  }
  return median(std::move(heights));
}

}  // namespace marrow
