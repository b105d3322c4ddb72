#include "cleanup/legs.h"

namespace marrow {

Track LowerBody::lowest_soles() const {
  Track soles(frames());
  for (size_t f = 0; f < frames(); ++f) soles[f] = lowest_sole(f);
  return soles;
}

void LowerBody::raise(size_t frame, double metres) {
  root[frame].y() += metres;
  for (std::vector<LegPose>& track : legs) {
    LegPose& leg = track[frame];
    for (Vec3* joint : {&leg.hip, &leg.knee, &leg.ankle, &leg.toe}) joint->y() += metres;
  }
}

std::vector<Vec3> ankles_of(std::span<const LegPose> leg) {
  std::vector<Vec3> ankles(leg.size());
  std::ranges::transform(leg, ankles.begin(), &LegPose::ankle);
  return ankles;
}

}  // namespace marrow
