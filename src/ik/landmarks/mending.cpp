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
// A point that leaves its path and comes back within twice this time is a spike, if that takes
// more than a boxer's acceleration.
constexpr double kSpikeSeconds = 0.1;
constexpr double kSpikeLegs = 0.2;
// Less jitter than this, in legs, is rounding.
constexpr double kLeastJitter = 1e-3;
// How briskly people move: the power of their acceleration, in square legs for a cubic second.
constexpr double kAccelerationPower = 2;
// Quick moves get this much less smoothing. The short bones of the extremities need more.
constexpr double kQuickShare = 0.55;
constexpr double kExtremityShare = 1.8;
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

/// Against the median of the frames around it, which a steady move leaves where the point is.
bool is_spike(const PointTrack& track, size_t f, size_t reach, double tolerance) {
  std::array<std::vector<double>, 3> around;
  for (size_t away = 0; away <= reach && away <= f && f + away < track.at.size(); ++away) {
    if (!track.has(f - away) || !track.has(f + away)) continue;
    for (int axis = 0; axis < 3; ++axis) {
      around[axis].push_back(track.at[f - away][axis]);
      if (away > 0) around[axis].push_back(track.at[f + away][axis]);
    }
  }
  const Vec3 middle(median(around[0]), median(around[1]), median(around[2]));
  return (track.at[f] - middle).norm() > tolerance;
}

void drop_spikes(PointTrack& track, double frame_time, double jitter, std::vector<bool>& dropped) {
  const auto reach = static_cast<size_t>(std::min(kSpikeSeconds / frame_time + 0.01, 12.0));
  const double tolerance = std::hypot(kSpikeLegs, kOutlierDeviations * jitter);
  std::vector<size_t> spikes;
  size_t watched_until = 0;
  for (size_t f = 1, last = 0; reach > 0 && f < track.at.size(); ++f) {
    if (!track.has(f)) continue;
    // A spike starts with a jump; a punch does not.
    const double seconds = static_cast<double>(f - last) * frame_time;
    const double step = (track.at[f] - track.at[last]).norm();
    if (step > tolerance && seconds <= kSpikeSeconds) watched_until = f + reach;
    if (f < watched_until && is_spike(track, f, reach, tolerance)) spikes.push_back(f);
    last = f;
  }
  for (const size_t f : spikes) {
    track.weights[f] = 0;
    dropped[f] = true;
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
void smooth(PointTrack& track, double frame_time, double jitter, double share) {
  const double detail = share * std::pow(jitter * jitter * frame_time / kAccelerationPower, 0.25);
  std::vector<double> trust = track.weights;
  const auto curve = [&](double seconds) {
    return spline_through(track.at, trust, frame_time, {seconds, INFINITY});
  };
  std::vector<Vec3> supple = curve(kQuickShare * detail);
  for (int round = 0; round < kRobustRounds; ++round) {
    for (size_t f = 0; f < trust.size(); ++f) {
      const double deviations = (track.at[f] - supple[f]).norm() / jitter;
      trust[f] = track.weights[f] / (1 + std::pow(deviations / kOutlierDeviations, 2));
    }
    supple = curve(kQuickShare * detail);
  }
  const std::vector<Vec3> stiff = curve(detail);
  for (size_t f = 0; f < trust.size(); ++f) {
    const Vec3 gap = supple[f] - stiff[f];
    if (track.has(f)) track.at[f] = stiff[f] + gap * smooth_ramp(gap.norm() / jitter, 0.8, 2.4);
  }
}

void smooth_all(PointTracks& tracks, double jitter) {
  const std::vector<PointTrack> raw = tracks.columns;
  const auto is_carried = [&](int32_t column) {
    return column < mark::kCount && mark::is_extremity(column) &&
           raw[mark::carrier_of(column)].is_tracked();
  };
  for (int32_t column = 0; column < std::ssize(raw); ++column) {
    if (raw[column].is_tracked() && !is_carried(column))
      smooth(tracks.columns[column], tracks.frame_time, jitter, 1);
  }
  for (int32_t column = 0; column < mark::kCount; ++column) {
    if (!raw[column].is_tracked() || !is_carried(column)) continue;
    const int32_t carrier = mark::carrier_of(column);
    PointTrack& track = tracks.columns[column];
    for (size_t f = 0; f < tracks.frame_count; ++f) {
      track.at[f] -= raw[carrier].at[f];
      if (!raw[carrier].has(f)) track.weights[f] = 0;
    }
    smooth(track, tracks.frame_time, jitter, kExtremityShare);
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
        {"sides-swapped", join({"left and right were swapped in ", describe_frames(swapped_frames),
                                ", and were put back."})});
  }
  if (!outlier_frames.empty()) {
    all.push_back({"outliers", join({"a point was far out of place in ",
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
  for (PointTrack& track : tracks.columns)
    drop_spikes(track, tracks.frame_time, noise.jitter, dropped);
  for (size_t limb = 0; limb < mark::kLimbBones / 2; ++limb)
    drop_strays(tracks, limb, noise.total, dropped);
  if (noise.jitter > kLeastJitter) smooth_all(tracks, noise.jitter);
  return {noise.total, swapped, flagged(dropped)};
}

}  // namespace marrow::ik
