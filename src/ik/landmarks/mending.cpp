#include "ik/landmarks/mending.h"

#include <cmath>

#include "base/rotation.h"
#include "base/statistics.h"
#include "ik/landmarks/spline.h"
#include "ik/landmarks/swaps.h"
#include "model/glitches.h"

namespace marrow::ik {
namespace {

constexpr double kDeviationsPerMedian = 1.4826;  // of a normal distribution
constexpr double kOutlierDeviations = 4.5;
// No bone is this much longer or shorter than usual, in legs, even in a stretchy animation.
constexpr double kBoneStretch = 0.12;
// No one leaves a path by so much, in legs, and is back on it within this time.
constexpr double kSpikeSeconds = 0.12;
constexpr double kSpikeLegs = 0.2;
// Less jitter than this, in legs, is rounding.
constexpr double kLeastJitter = 1e-3;
// How briskly people move: the power of their acceleration, in square legs for a cubic second.
constexpr double kAccelerationPower = 2;
// Quick moves get this much less smoothing. The short bones of the extremities need more.
constexpr double kQuickShare = 0.45;
constexpr double kExtremityShare = 1.8;
constexpr double kCauchyDeviations = 6;
constexpr int kRobustRounds = 3;

struct Noise {
  double total;
  double jitter;  // the part that is new in each frame
};

Noise measure_noise(const PointTracks& tracks) {
  std::vector<double> errors;
  std::vector<double> kinks;
  for (const mark::Span& bone : std::span(mark::kSpans).first(mark::kLimbBones)) {
    const std::vector<double> lengths = tracks.distances(bone.from, bone.to);
    const double usual = median(lengths);
    for (size_t i = 0; i < lengths.size(); ++i) {
      errors.push_back(std::abs(lengths[i] - usual));
      if (i > 1) kinks.push_back(std::abs(lengths[i] - 2 * lengths[i - 1] + lengths[i - 2]));
    }
  }
  return {kDeviationsPerMedian * median(errors) / std::sqrt(2),
          kDeviationsPerMedian * median(kinks) / std::sqrt(12)};
}

/// Whether the frames from `first` up to `end` leave the point's path and come back to it. Both
/// must be jumps from where its speed was taking it, which a punch's turn is not.
bool is_spike(const PointTrack& track, size_t first, size_t end, double tolerance) {
  if (!track.has(first - 1) || !track.has(first) || !track.has(end - 1) || !track.has(end))
    return false;
  const std::vector<Vec3>& at = track.at;
  const Vec3 before =
      first > 1 && track.has(first - 2) ? Vec3(at[first - 1] - at[first - 2]) : Vec3::Zero();
  const Vec3 after =
      end + 1 < at.size() && track.has(end + 1) ? Vec3(at[end + 1] - at[end]) : Vec3::Zero();
  const double jump =
      std::min((at[first] - at[first - 1] - before).norm(), (at[end] - at[end - 1] - after).norm());
  const Vec3 bypass = (before + after) * static_cast<double>(end - first + 1) / 2;
  return jump > tolerance && (at[end] - at[first - 1] - bypass).norm() < jump / 2;
}

/// Whether the point that was nearest to it has jumped with it, as when a whole body spins.
bool keeps_its_bone(const PointTracks& tracks, const PointTrack& track, size_t f) {
  double nearest = INFINITY;
  double stretch = INFINITY;
  for (const PointTrack& other : tracks.columns) {
    if (&other == &track || !other.has(f - 1) || !other.has(f)) continue;
    const double before = (other.at[f - 1] - track.at[f - 1]).norm();
    if (before >= nearest) continue;
    nearest = before;
    stretch = std::abs((other.at[f] - track.at[f]).norm() - before);
  }
  return stretch < kBoneStretch;
}

void drop_spikes(const PointTracks& tracks, PointTrack& track, double jitter,
                 std::vector<bool>& dropped) {
  const double frame_time = tracks.frame_time;
  const auto longest = static_cast<size_t>(std::min(kSpikeSeconds / frame_time + 0.01, 12.0));
  const double tolerance = std::hypot(kSpikeLegs, 2 * kOutlierDeviations * jitter);
  for (size_t first = 1; first < track.at.size(); ++first) {
    for (size_t end = first + 1; end <= first + longest && end < track.at.size(); ++end) {
      if (!is_spike(track, first, end, tolerance)) continue;
      if (jitter <= kLeastJitter && keeps_its_bone(tracks, track, first)) continue;
      std::fill(&track.weights[first], &track.weights[end], 0);
      for (size_t f = first; f < end; ++f) dropped[f] = true;
    }
  }
}

/// Of a limb, the joint that alone explains why its bones have the wrong lengths.
void drop_strays(PointTracks& tracks, size_t limb, double noise, std::vector<bool>& dropped) {
  const std::array bones{mark::kSpans[2 * limb], mark::kSpans[2 * limb + 1]};
  const std::array usual{median(tracks.distances(bones[0].from, bones[0].to)),
                         median(tracks.distances(bones[1].from, bones[1].to))};
  const double tolerance = std::hypot(kBoneStretch, kOutlierDeviations * std::sqrt(2) * noise);
  for (size_t f = 0; f < tracks.frame_count; ++f) {
    const auto is_wrong = [&](size_t bone) {
      const PointTrack& from = tracks.columns[bones[bone].from];
      const PointTrack& to = tracks.columns[bones[bone].to];
      return from.has(f) && to.has(f) &&
             std::abs((to.at[f] - from.at[f]).norm() - usual[bone]) > tolerance;
    };
    if (!is_wrong(1)) continue;
    tracks.columns[is_wrong(0) ? bones[1].from : bones[1].to].weights[f] = 0;
    dropped[f] = true;
  }
}

/// A smoothing spline under Cauchy's loss, by reweighting. Where a supple one leaves the stiff one
/// by more than noise would, the move was real, and the supple one is kept.
void smooth(PointTrack& track, double frame_time, double jitter, double detail) {
  std::vector<double> trust = track.weights;
  const auto curve = [&](double seconds) {
    return spline_through(track.at, trust, frame_time, {seconds, INFINITY});
  };
  std::vector<Vec3> supple = curve(kQuickShare * detail);
  for (int round = 0; round < kRobustRounds; ++round) {
    for (size_t f = 0; f < trust.size(); ++f) {
      const double deviations = (track.at[f] - supple[f]).norm() / jitter;
      trust[f] = track.weights[f] / (1 + std::pow(deviations / kCauchyDeviations, 2));
    }
    supple = curve(kQuickShare * detail);
  }
  const std::vector<Vec3> stiff = curve(detail);
  for (size_t f = 0; f < trust.size(); ++f) {
    const Vec3 gap = supple[f] - stiff[f];
    if (track.has(f)) track.at[f] = stiff[f] + gap * smooth_ramp(gap.norm() / jitter, 0.8, 2.4);
  }
}

/// The time over which to smooth: what suits usual motion, or less if that is brisker. It is chosen
/// by Mallows's unbiased estimate of the error, from the misfit and each point's own leverage.
double detail_for(const PointTracks& tracks, double jitter) {
  const double variance = jitter * jitter;
  const double usual = std::pow(variance * tracks.frame_time / kAccelerationPower, 0.25);
  std::vector<Vec3> impulse(201, Vec3::Zero());
  impulse[100].x() = 1;
  const auto risk = [&](double share) {
    const SplineTimes times{share * usual, INFINITY};
    const double leverage =
        spline_through(impulse, std::vector(impulse.size(), 1.0), tracks.frame_time, times)[100]
            .x();
    double total = 0;
    for (const mark::Span& bone : std::span(mark::kSpans).first(mark::kLimbBones)) {
      const PointTrack& track = tracks.columns[bone.to];
      const std::vector<Vec3> curve =
          spline_through(track.at, track.weights, tracks.frame_time, times);
      for (size_t f = 0; f < curve.size(); ++f) {
        const double misfit = std::min((track.at[f] - curve[f]).squaredNorm() / variance,
                                       std::pow(kOutlierDeviations, 2));
        total += track.weights[f] * (misfit + 6 * leverage);
      }
    }
    return total;
  };
  return usual * std::ranges::min({1.0, 0.85, 0.7}, {}, risk);
}

void smooth_all(PointTracks& tracks, double jitter, double detail) {
  const std::vector<PointTrack> raw = tracks.columns;
  const auto is_carried = [&](int32_t column) {
    return column < mark::kCount && mark::is_extremity(column) &&
           raw[mark::carrier_of(column)].is_tracked();
  };
  for (int32_t column = 0; column < std::ssize(raw); ++column) {
    if (raw[column].is_tracked() && !is_carried(column))
      smooth(tracks.columns[column], tracks.frame_time, jitter, detail);
  }
  for (int32_t column = 0; column < mark::kCount; ++column) {
    if (!raw[column].is_tracked() || !is_carried(column)) continue;
    const int32_t carrier = mark::carrier_of(column);
    PointTrack& track = tracks.columns[column];
    for (size_t f = 0; f < tracks.frame_count; ++f) {
      track.at[f] -= raw[carrier].at[f];
      if (!raw[carrier].has(f)) track.weights[f] = 0;
    }
    smooth(track, tracks.frame_time, jitter, kExtremityShare * detail);
    for (size_t f = 0; f < tracks.frame_count; ++f) track.at[f] += tracks.columns[carrier].at[f];
  }
}

std::vector<size_t> flagged(const std::vector<bool>& flags) {
  std::vector<size_t> frames;
  for (size_t f = 0; f < flags.size(); ++f) {
    if (flags[f]) frames.push_back(f);
  }
  return frames;
}

}  // namespace

Warnings Mended::warnings() const {
  Warnings all;
  if (!swapped_frames.empty()) {
    all.push_back(
        {"swaps-mended", join({"left and right were swapped in ", describe_frames(swapped_frames),
                               ", and were put back."})});
  }
  if (!outlier_frames.empty()) {
    all.push_back(
        {"outliers-dropped", join({"a point was far out of place in ",
                                   describe_frames(outlier_frames), ", and was left out."})});
  }
  return all;
}

Mended mend(PointTracks& tracks) {
  const Noise noise = measure_noise(tracks);
  const std::vector<size_t> swapped = flagged(mend_swaps(tracks, noise.total));
  // The other points have no known twins to change places with.
  for (PointTrack& track : std::span(tracks.columns).subspan(mark::kCount)) {
    for (const size_t f : swapped) {
      if (track.is_tracked()) track.weights[f] = 0;
    }
  }
  std::vector<bool> dropped(tracks.frame_count);
  for (PointTrack& track : tracks.columns) drop_spikes(tracks, track, noise.jitter, dropped);
  for (size_t limb = 0; limb < mark::kLimbBones / 2; ++limb)
    drop_strays(tracks, limb, noise.total, dropped);
  if (noise.jitter <= kLeastJitter) return {noise.total, 0, swapped, flagged(dropped)};
  const double detail = detail_for(tracks, noise.jitter);
  smooth_all(tracks, noise.jitter, detail);
  return {noise.total, detail, swapped, flagged(dropped)};
}

}  // namespace marrow::ik
