#include "play/gait.h"

#include <algorithm>
#include <cmath>

#include "base/statistics.h"

namespace marrow {
namespace {

constexpr double kSamplesPerSecond = 120;
constexpr double kMostSamples = 100'000;
// In leg lengths, or leg lengths a second.
constexpr double kPlantedHeight = 0.03;
constexpr double kLeastLift = 0.015;  // of a foot that takes a step
constexpr double kLeastSpeed = 0.1;   // of a clip that gets somewhere
constexpr double kPlantedSlip = 0.35;
// A planted foot is nearer the ground's speed than the body's.
constexpr double kSlipShare = 0.5;
constexpr double kShortestSwingSeconds = 0.1;
constexpr double kShortestStanceSeconds = 0.04;

/// The lowest point of a sole, and how that point moves along the ground.
struct SoleSample {
  double height;  // above its lowest in the clip
  Vec3 velocity;
};
using SoleTrack = std::vector<SoleSample>;

/// In samples. It may run past the last, into the next lap.
struct Plant {
  size_t start;
  size_t length;
  uint32_t side;
};

SoleTrack trace_sole(const PreparedClip& keys, const Armature& armature, const SolePoints& sole,
                     size_t samples) {
  const double step = keys.duration() / static_cast<double>(samples);
  LocalPose pose = armature.nodes.rest;
  SoleTrack track(samples);
  SolePlaces last;
  double floor = INFINITY;
  for (size_t i = 0; i <= samples; ++i) {
    keys.sample(static_cast<double>(i) * step, pose);
    SolePlaces points;
    size_t low = 0;
    for (size_t p = 0; p < points.size(); ++p) {
      points[p] = armature.matrix_of(pose, sole[p].node) * sole[p].local;
      if (points[p].y() < points[low].y()) low = p;
    }
    if (i > 0) {
      track[i - 1] = {(points[low].y() + last[low].y()) / 2, (points[low] - last[low]) / step};
      track[i - 1].velocity.y() = 0;
      floor = std::min(floor, track[i - 1].height);
    }
    last = points;
  }
  for (SoleSample& sample : track) sample.height -= floor;
  return track;
}

/// Of the feet while they are low.
Vec3 usual_velocity(const std::array<SoleTrack, 2>& soles, double leg) {
  std::vector<double> xs;
  std::vector<double> zs;
  for (const SoleTrack& sole : soles) {
    for (const SoleSample& sample : sole) {
      if (sample.height > kPlantedHeight * leg) continue;
      xs.push_back(sample.velocity.x());
      zs.push_back(sample.velocity.z());
    }
  }
  return {median(std::move(xs)), 0, median(std::move(zs))};
}

/// Calls `visit(start, length)` for each run of `value`, round the loop.
template <class Visit>
void for_each_run(const std::vector<uint8_t>& flags, uint8_t value, Visit visit) {
  const size_t count = flags.size();
  for (size_t start = 0; start < count; ++start) {
    if (flags[start] != value || flags[(start + count - 1) % count] == value) continue;
    size_t length = 1;
    while (flags[(start + length) % count] == value) ++length;
    visit(start, length);
  }
}

/// A foot that neither lifts nor stays away for long has not left its plant.
void close_gaps(std::vector<uint8_t>& planted, const SoleTrack& sole, double leg, double step) {
  const size_t count = planted.size();
  for_each_run(planted, 0, [&](size_t start, size_t length) {
    double lift = 0;
    for (size_t i = start; i < start + length; ++i) lift = std::max(lift, sole[i % count].height);
    if (static_cast<double>(length) * step > kShortestSwingSeconds && lift > kLeastLift * leg)
      return;
    for (size_t i = start; i < start + length; ++i) planted[i % count] = 1;
  });
}

std::optional<StepCycle> cycle_of(std::vector<Plant> plants, double step, double duration) {
  // A capture that was not cut to loop may end on the foot that it starts on.
  if (plants.size() % 2 == 1) plants.pop_back();
  if (plants.empty()) return std::nullopt;
  StepCycle cycle;
  const size_t first = plants[0].side;
  for (size_t i = 0; i <= plants.size(); ++i) {
    const Plant& plant = plants[(first + i) % plants.size()];
    const double half = static_cast<double>(plant.length) * step / 2;
    const double lap = first + i < plants.size() ? 0 : duration;
    const double middle = static_cast<double>(plant.start) * step + half + lap;
    if (plant.side != i % 2 || (i > 0 && middle <= cycle.times.back())) return std::nullopt;
    // A lead of a whole step would make two footsteps one.
    if (i > 0) cycle.leads.push_back(std::min(half / (middle - cycle.times.back()), 0.99));
    cycle.times.push_back(middle);
  }
  return cycle;
}

}  // namespace

size_t StepCycle::step_at(double phase) const {
  const auto count = static_cast<double>(steps());
  return std::min(static_cast<size_t>(phase - std::floor(phase / count) * count), steps() - 1);
}

double StepCycle::time_at(double phase) const {
  const auto count = static_cast<double>(steps());
  const double laps = std::floor(phase / count);
  const size_t step = step_at(phase);
  const double share = phase - laps * count - static_cast<double>(step);
  return laps * lap_seconds() + times[step] + share * (times[step + 1] - times[step]);
}

double StepCycle::phase_at(double time) const {
  const double laps = std::floor((time - times[0]) / lap_seconds());
  time -= laps * lap_seconds();
  size_t step = 0;
  while (step + 1 < steps() && times[step + 1] <= time) ++step;
  return laps * static_cast<double>(steps()) + static_cast<double>(step) +
         (time - times[step]) / (times[step + 1] - times[step]);
}

Gait measure_gait(const PreparedClip& keys, const Armature& armature, const Vec3& travel) {
  Gait gait{travel};
  if (!armature.anatomy || keys.duration() < kShortestSwingSeconds) return gait;
  const double leg = armature.leg_length();
  const auto samples =
      static_cast<size_t>(std::min(std::ceil(keys.duration() * kSamplesPerSecond), kMostSamples));
  const double step = keys.duration() / static_cast<double>(samples);
  const std::array soles{trace_sole(keys, armature, armature.anatomy->soles[0], samples),
                         trace_sole(keys, armature, armature.anatomy->soles[1], samples)};
  const bool travels = travel.norm() > kLeastSpeed * leg;
  const Vec3 ground = travels ? Vec3::Zero() : usual_velocity(soles, leg);
  const double slip = std::max(kPlantedSlip * leg, kSlipShare * (travel - ground).norm());

  std::vector<Plant> plants;
  Vec3 pushed = Vec3::Zero();
  double pushing = 0;
  for (uint32_t side = 0; side < 2; ++side) {
    const SoleTrack& sole = soles[side];
    std::vector<uint8_t> planted(samples);
    for (size_t i = 0; i < samples; ++i) {
      if (sole[i].height > kPlantedHeight * leg || (sole[i].velocity - ground).norm() > slip)
        continue;
      planted[i] = 1;
      pushed -= sole[i].velocity;
      ++pushing;
    }
    close_gaps(planted, sole, leg, step);
    for_each_run(planted, 1, [&](size_t start, size_t length) {
      if (static_cast<double>(length) * step < kShortestStanceSeconds) return;
      const auto later = [&](const Plant& other) { return other.start > start; };
      plants.insert(std::ranges::find_if(plants, later), {start, length, side});
    });
  }
  for (const Plant& plant : plants) {
    const double time = static_cast<double>(plant.start) * step;
    gait.footsteps.push_back({time, EventKind::kFootstep, plant.side});
  }
  if (!travels && !plants.empty() && pushed.norm() > kLeastSpeed * leg * pushing) {
    gait.treadmill = pushed / pushing;
  }
  if (gait.velocity().norm() > kLeastSpeed * leg) {
    gait.cycle = cycle_of(std::move(plants), step, keys.duration());
  }
  return gait;
}

}  // namespace marrow
