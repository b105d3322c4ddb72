#include "play/inertia.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

Vec3 offset_between(const LocalPose& from, const LocalPose& to, size_t slot) {
  const simd::F32x4 a = from.slots()[slot];
  const simd::F32x4 b = to.slots()[slot];
  if (slot >= from.row_length()) return to_vec3(b - a);
  const Quat turn = multiply(to_quat(b), to_quat(a).conjugate());
  const double half = std::atan2(turn.vec().norm(), std::abs(turn.w()));
  return unit(turn.vec()) * std::copysign(2 * half, turn.w());
}

}  // namespace

Inertia::Inertia(std::span<const LocalPose, 2> before, std::span<const LocalPose, 2> after,
                 const Stride& velocity, double seconds)
    : velocity_(velocity), seconds_(seconds) {
  const LocalPose& layout = after[0];
  for (size_t slot = 0; slot < layout.slots().size(); ++slot) {
    const bool is_choice = slot >= layout.slot(Channel::kWeight, 0) && layout.slots()[slot][1] != 0;
    const Vec3 start = offset_between(after[0], before[0], slot);
    const Vec3 speed = (offset_between(after[1], before[1], slot) - start) / kLookAheadSeconds;
    if (!is_choice && start.norm() + speed.norm() > 1e-6) offsets_.push_back({slot, start, speed});
  }
}

Stride Inertia::advance(double seconds, const Stride& stride) {
  const double kept = 1 - smooth_ramp(elapsed_ + std::abs(seconds) / 2, 0, seconds_);
  elapsed_ += std::abs(seconds);
  return stride * (1 - kept) + velocity_ * (seconds * kept);
}

void Inertia::apply(LocalPose& pose, std::span<float> driven, double ahead) const {
  // A cubic Hermite curve, which ends at rest on zero.
  const double t = std::min((elapsed_ + ahead) / seconds_, 1.0);
  const double of_start = 1 - smooth_ramp(t, 0, 1);
  const double of_speed = seconds_ * t * (1 - t) * (1 - t);
  for (const auto& [slot, start, speed] : offsets_) {
    const Vec3 offset = start * of_start + speed * of_speed;
    simd::F32x4& value = pose.slots()[slot];
    if (slot < pose.row_length()) {
      const Quat turn = rotation_about(unit(offset), offset.norm() / kRadiansPerDegree);
      value = to_simd(multiply(turn, to_quat(value)));
    } else {
      value += to_simd(offset);
    }
    driven[slot] = 1;
  }
}

}  // namespace marrow
