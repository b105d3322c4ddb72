#include "ik/landmarks/landmarks.h"

#include "base/rotation.h"
#include "limbs/two_bone_ik.h"

namespace marrow::ik {
namespace mark {

int32_t carrier_of(int32_t landmark) {
  if (landmark < kMiddleCount) return on(0, landmark <= kLowerSpine ? kHip : kShoulder);
  const size_t side = (landmark - kMiddleCount) / kSideCount;
  const int32_t sided = (landmark - kMiddleCount) % kSideCount;
  switch (sided) {
    case kShoulder:
      return side == 0 ? kNone : on(0, kShoulder);
    case kHip:
      return on(0, side == 0 ? kShoulder : kHip);
    case kEye:
    case kEar:
    case kCollar:
      return on(side, kShoulder);
    case kElbow:
    case kWrist:
    case kKnee:
    case kAnkle:
      return landmark - 1;
    default:
      return on(side, swaps_with(sided, kAnkle) ? kAnkle : kWrist);
  }
}

const std::array<int32_t, kCount>& carrying_order() {
  static const std::array<int32_t, kCount> order = [] {
    std::array<int32_t, kCount> listed{on(0, kShoulder)};
    for (size_t next = 0, count = 1; next < count; ++next) {
      for (int32_t landmark = 0; landmark < kCount; ++landmark) {
        if (carrier_of(landmark) == listed[next]) listed[count++] = landmark;
      }
    }
    return listed;
  }();
  return order;
}

bool is_extremity(int32_t landmark) {
  if (landmark < kMiddleCount) return landmark >= kCrown;
  const int32_t sided = (landmark - kMiddleCount) % kSideCount;
  return sided <= kEar || sided == kPalm || sided > kAnkle;
}

bool swaps_with(int32_t sided, Sided pair) {
  switch (pair) {
    case kShoulder:
      return sided == kShoulder || sided == kCollar;
    case kEar:
      return sided <= kEar;
    case kAnkle:
      return sided >= kAnkle && sided <= kSmallToe;
    case kWrist:
      return (sided >= kWrist && sided <= kHandBase) || sided >= kFirstFinger;
    default:
      return sided == pair;
  }
}

}  // namespace mark

Vec3 middle_joint(const Vec3& root, const Vec3& guess, const Vec3& end, double upper,
                  double lower) {
  const Vec3 middle = root + unit(guess - root) * upper;
  const Vec3 tip = middle + unit(end - guess) * lower;
  LegPose limb{root, middle, tip, tip, Quat::Identity(), Quat::Identity()};
  reach(limb, end);
  return limb.knee;
}

}  // namespace marrow::ik
