// A swap negates the line from a pair's right point to its left. Viterbi's algorithm finds the
// signs under which that line moves most smoothly, and the bones above it keep their lengths.
#include "ik/landmarks/swaps.h"

#include <cmath>

#include "base/rotation.h"
#include "base/statistics.h"
#include "ik/landmarks/axes.h"

namespace marrow::ik {
namespace {

// Costs are negative log likelihoods. A swap must explain this much to be believed.
constexpr double kSwitchCost = 2.5;
constexpr double kSwappedCostPerSecond = 12;
// A body turns the line between its shoulders or its hips far less briskly than it moves its limbs.
constexpr double kLimbLegsPerSecond = 3;
constexpr double kLimbLegsPerSquareSecond = 30;
constexpr double kTrunkBriskness = 0.25;
constexpr double kBoneSlackLegs = 0.01;
// Hips that face against their shoulders are swapped for sure.
constexpr double kContraryCost = 4;
// A body whose knees and toes point forward by this much, in legs, has turned and not been swapped.
constexpr double kClearlyForward = 0.06;
constexpr double kReversedBodyCost = 100;

/// Student's t, so that no single fault of another kind outweighs all else.
double misfit(double squared_error, double variance) {
  return 3 * std::log1p(squared_error / (6 * variance));
}

class SwapSearch {
 public:
  SwapSearch(const PointTracks& tracks, mark::Sided pair, double noise)
      : tracks_(tracks), pair_(pair), noise_(noise), handedness_(is_left_handed(tracks) ? -1 : 1) {
    for (size_t f = 0; f < tracks.frame_count; ++f) {
      if (has(pair, f)) frames_.push_back(f);
    }
    for (size_t side = 0; side < 2 && is_on_limb(); ++side)
      bones_[side] = median(tracks.distances(mark::on(side, pair - 1), mark::on(side, pair)));
  }

  /// A state is two bits: whether the frame before was swapped, and whether this one is.
  [[nodiscard]] std::vector<size_t> swapped_frames() const {
    std::vector<std::array<uint8_t, 4>> sources(frames_.size());
    std::array<double, 4> costs{0, kSwitchCost, INFINITY, INFINITY};
    for (size_t i = 0; i < frames_.size(); ++i) {
      std::array<double, 4> next{INFINITY, INFINITY, INFINITY, INFINITY};
      const std::array own{pose_cost(frames_[i], 0), pose_cost(frames_[i], 1)};
      for (uint8_t path = 0; path < 8; ++path) {
        const double cost = costs[path >> 1] + own[path & 1] + move_cost(i, path);
        if (cost >= next[path & 3]) continue;
        next[path & 3] = cost;
        sources[i][path & 3] = path >> 1;
      }
      costs = next;
    }
    // Ending swapped is no cheaper than coming back.
    for (const size_t state : {1, 3}) costs[state] += kSwitchCost;
    std::vector<size_t> swapped;
    size_t state = std::ranges::min_element(costs) - costs.begin();
    for (size_t i = frames_.size(); i-- > 0; state = sources[i][state]) {
      if ((state & 1) != 0) swapped.push_back(frames_[i]);
    }
    return swapped;
  }

 private:
  [[nodiscard]] bool is_on_limb() const {
    return pair_ != mark::kShoulder && pair_ != mark::kHip && pair_ != mark::kEar;
  }
  [[nodiscard]] const Vec3& at(size_t side, int32_t sided, size_t f) const {
    return tracks_.columns[mark::on(side, sided)].at[f];
  }
  [[nodiscard]] bool has(int32_t sided, size_t f) const {
    return tracks_.columns[mark::on(0, sided)].has(f) && tracks_.columns[mark::on(1, sided)].has(f);
  }
  [[nodiscard]] Vec3 line(int32_t sided, size_t f) const {
    return at(0, sided, f) - at(1, sided, f);
  }

  [[nodiscard]] double pose_cost(size_t f, size_t swap) const {
    double cost = static_cast<double>(swap) * kSwappedCostPerSecond * tracks_.frame_time;
    if (is_on_limb() && has(pair_ - 1, f)) {
      for (const size_t side : {0, 1}) {
        const double error =
            (at(side ^ swap, pair_, f) - at(side, pair_ - 1, f)).norm() - bones_[side];
        cost += misfit(error * error, 2 * noise_ * noise_ + kBoneSlackLegs * kBoneSlackLegs);
      }
    } else if (!is_on_limb() && pair_ != mark::kShoulder && has(mark::kShoulder, f)) {
      const double against = unit(line(pair_, f)).dot(unit(line(mark::kShoulder, f)));
      cost += kContraryCost * smooth_ramp(swap == 0 ? -against : against, 0.2, 0.7);
    }
    if (swap == 0 || (pair_ != mark::kShoulder && pair_ != mark::kHip)) return cost;
    const double forward = handedness_ * forwardness(tracks_, f, pair_).value_or(0);
    return cost + kReversedBodyCost *
                      smooth_ramp(forward - 2 * noise_, kClearlyForward / 2, kClearlyForward);
  }

  /// `path` has a bit for this frame, and the higher ones for the two before it.
  [[nodiscard]] double move_cost(size_t i, uint8_t path) const {
    double cost = ((path ^ (path >> 1)) & 1) * kSwitchCost;
    if (i == 0) return cost;
    const auto signed_line = [&](size_t back) -> Vec3 {
      return line(pair_, frames_[i - back]) * (((path >> back) & 1) == 0 ? 1 : -1);
    };
    const double seconds = static_cast<double>(frames_[i] - frames_[i - 1]) * tracks_.frame_time;
    // Wrong lengths can last, and add up to any cost; a swap begins and ends with a flip.
    if (cost > 0 && frames_[i] - frames_[i - 1] == 1 && signed_line(0).dot(signed_line(1)) < 0)
      return INFINITY;
    const double brisk = is_on_limb() ? 1 : kTrunkBriskness;
    const Vec3 step = signed_line(0) - signed_line(1);
    cost += misfit(step.squaredNorm(),
                   4 * noise_ * noise_ + std::pow(brisk * kLimbLegsPerSecond * seconds, 2));
    if (i < 2 || frames_[i] - frames_[i - 2] > 2) return cost;
    const double usual = brisk * kLimbLegsPerSquareSecond * seconds * seconds;
    return cost + misfit((step - signed_line(1) + signed_line(2)).squaredNorm(),
                         12 * noise_ * noise_ + usual * usual);
  }

  const PointTracks& tracks_;
  mark::Sided pair_;
  double noise_;
  double handedness_;
  std::vector<size_t> frames_;  // that have both points
  std::array<double, 2> bones_{};
};

}  // namespace

std::vector<bool> mend_swaps(PointTracks& tracks, double noise) {
  std::vector<bool> is_mended(tracks.frame_count);
  for (const mark::Sided pair : mark::kSwappable) {
    for (const size_t f : SwapSearch(tracks, pair, noise).swapped_frames()) {
      is_mended[f] = true;
      for (int32_t sided = 0; sided < mark::kSideCount; ++sided) {
        PointTrack& left = tracks.columns[mark::on(0, sided)];
        PointTrack& right = tracks.columns[mark::on(1, sided)];
        if (!mark::swaps_with(sided, pair) || !left.is_tracked() || !right.is_tracked()) continue;
        std::swap(left.at[f], right.at[f]);
        std::swap(left.weights[f], right.weights[f]);
      }
    }
  }
  return is_mended;
}

}  // namespace marrow::ik
