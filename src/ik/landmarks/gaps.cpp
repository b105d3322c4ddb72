#include "ik/landmarks/gaps.h"

#include "base/rotation.h"
#include "base/statistics.h"
#include "ik/landmarks/spline.h"

namespace marrow::ik {
namespace {

// A limb that has not been seen for this long, before or after, goes to its natural pose.
constexpr double kRememberedSeconds = 0.5;
constexpr double kForgottenSeconds = 1.2;
// The trust in a point's offset from a carrier whose own place is a guess.
constexpr double kGuessTrust = 1e-3;

void fill_about(PointTrack& track, const PointTrack& carrier, double frame_time) {
  if (std::ranges::count(track.weights, 0) == 0) return;
  std::vector<Vec3> offsets = track.at;
  std::vector<double> trust(offsets.size());
  for (size_t f = 0; f < offsets.size(); ++f) {
    if (carrier.is_tracked()) offsets[f] -= carrier.at[f];
    if (track.has(f)) trust[f] = carrier.has(f) || !carrier.is_tracked() ? 1 : kGuessTrust;
  }
  offsets = spline_through(offsets, trust, frame_time);
  for (size_t f = 0; f < offsets.size(); ++f) {
    if (!track.has(f))
      track.at[f] = offsets[f] + (carrier.is_tracked() ? carrier.at[f] : Vec3::Zero());
  }
}

void fill(PointTracks& tracks, int32_t landmark) {
  int32_t carrier = mark::carrier_of(landmark);
  while (carrier != mark::kNone && !tracks.columns[carrier].is_tracked())
    carrier = mark::carrier_of(carrier);
  PointTrack& track = tracks.columns[landmark];
  const PointTrack nothing;
  fill_about(track, carrier == mark::kNone ? nothing : tracks.columns[carrier], tracks.frame_time);
  // Either shoulder, and either hip, says most about the other.
  for (const mark::Sided pair : {mark::kShoulder, mark::kHip}) {
    if (landmark == mark::on(1, pair) && track.is_tracked())
      fill_about(tracks.columns[mark::on(0, pair)], track, tracks.frame_time);
  }
}

void place_middle_joints(PointTracks& tracks, const mark::Span& upper, const mark::Span& lower) {
  const double first = median(tracks.distances(upper.from, upper.to));
  const double second = median(tracks.distances(lower.from, lower.to));
  const PointTrack& root = tracks.columns[upper.from];
  const PointTrack& end = tracks.columns[lower.to];
  PointTrack& middle = tracks.columns[upper.to];
  for (size_t f = 0; first * second > 0 && f < tracks.frame_count; ++f) {
    if (middle.has(f) || !end.has(f)) continue;
    middle.at[f] = middle_joint(root.at[f], middle.at[f], end.at[f], first, second);
    middle.weights[f] = 1;
  }
}

void weigh_by_recency(std::span<double> weights, double frame_time) {
  std::vector<double> waits(weights.size());
  double wait = INFINITY;
  for (size_t f = 0; f < waits.size(); ++f)
    waits[f] = wait = weights[f] > 0 ? 0 : wait + frame_time;
  wait = INFINITY;
  for (size_t f = waits.size(); f-- > 0;) {
    wait = std::min(waits[f], wait + frame_time);
    weights[f] = 1 - smooth_ramp(wait, kRememberedSeconds, kForgottenSeconds);
  }
}

}  // namespace

PointTracks with_gaps_filled(const PointTracks& tracks) {
  PointTracks filled = tracks;
  filled.columns.resize(mark::kCount);
  for (const int32_t landmark : mark::carrying_order()) fill(filled, landmark);
  for (size_t bone = 0; bone < mark::kLimbBones; bone += 2)
    place_middle_joints(filled, mark::kSpans[bone], mark::kSpans[bone + 1]);
  for (PointTrack& track : filled.columns) weigh_by_recency(track.weights, tracks.frame_time);
  // A trunk has no natural place to go to.
  for (const size_t side : {0, 1}) {
    for (const mark::Sided pair : {mark::kShoulder, mark::kHip})
      std::ranges::fill(filled.columns[mark::on(side, pair)].weights, 1);
  }
  return filled;
}

}  // namespace marrow::ik
