#pragma once

#include <array>

#include "humanoid/humanoid.h"

/// The points of a person that pose estimators and generators give, whatever their layout.
namespace marrow::ik::mark {

constexpr int32_t kNone = -1;

enum Middle : int8_t {
  kPelvis,
  kLowerSpine,
  kMiddleSpine,
  kUpperSpine,
  kNeck,
  kHead,   // the joint at the base of the skull
  kCrown,  // any point of the head that is straight above the neck
  kNose,
  kMiddleCount
};

enum Sided : int8_t {
  kEye,
  kEar,
  kCollar,
  kShoulder,
  kElbow,
  kWrist,
  kPalm,
  kHandBase,  // the wrist as a separate hand tracker has it
  kHip,
  kKnee,
  kAnkle,
  kHeel,
  kBall,
  kBigToe,
  kSmallToe,
  kFirstFinger
};

/// A finger's joints, and then its tip. The thumb is the first finger.
constexpr int32_t kFingerPoints = kFingerJoints + 1;
constexpr int32_t kSideCount = kFirstFinger + static_cast<int32_t>(kFingers) * kFingerPoints;
constexpr int32_t kCount = kMiddleCount + 2 * kSideCount;

/// Side 0 is the left.
constexpr int32_t on(size_t side, int32_t sided) {
  return kMiddleCount + static_cast<int32_t>(side) * kSideCount + sided;
}
constexpr int32_t finger(size_t which, size_t point) {
  return kFirstFinger + static_cast<int32_t>(which * kFingerPoints + point);
}
constexpr int32_t of_limb(size_t side, LimbKind kind, size_t joint) {
  return on(side, (kind == kArm ? kShoulder : kHip) + static_cast<int32_t>(joint));
}

/// What a landmark moves with while it is hidden. The left shoulder has nothing.
int32_t carrier_of(int32_t landmark);

/// Every landmark after its carrier.
const std::array<int32_t, kCount>& carrying_order();

/// On the head, a hand or a foot, where it shows only which way that part is turned.
bool is_extremity(int32_t landmark);

/// Two landmarks that stay about as far apart in any pose.
struct Span {
  int32_t from, to;
  double legs;       // usually
  double tolerance;  // the factor by which people and layouts differ from that
};
/// The eight bones of the limbs come first, each upper one before its lower.
constexpr size_t kLimbBones = 8;
constexpr std::array<Span, 12> kSpans{{{on(0, kShoulder), on(0, kElbow), 0.33, 1.5},
                                       {on(0, kElbow), on(0, kWrist), 0.3, 1.5},
                                       {on(1, kShoulder), on(1, kElbow), 0.33, 1.5},
                                       {on(1, kElbow), on(1, kWrist), 0.3, 1.5},
                                       {on(0, kHip), on(0, kKnee), 0.5, 1.4},
                                       {on(0, kKnee), on(0, kAnkle), 0.5, 1.4},
                                       {on(1, kHip), on(1, kKnee), 0.5, 1.4},
                                       {on(1, kKnee), on(1, kAnkle), 0.5, 1.4},
                                       {on(0, kShoulder), on(1, kShoulder), 0.42, 1.7},
                                       {on(0, kHip), on(1, kHip), 0.22, 2},
                                       {on(0, kShoulder), on(0, kHip), 0.62, 1.5},
                                       {on(1, kShoulder), on(1, kHip), 0.62, 1.5}}};

/// The pairs that a tracker may take for each other, each after the one that it hangs from. An
/// ankle or a wrist takes its foot or its hand along.
constexpr std::array kSwappable{kShoulder, kHip, kKnee, kAnkle, kElbow, kWrist, kEar};

/// Whether a sided landmark changes sides when that pair does.
bool swaps_with(int32_t sided, Sided pair);

}  // namespace marrow::ik::mark

namespace marrow::ik {

/// One moment of a person.
struct Landmarks {
  Landmarks() { at.fill(Vec3::Zero()); }

  std::array<Vec3, mark::kCount> at;
  /// From 0, where a point is unknown, to 1.
  std::array<double, mark::kCount> weights{};

  [[nodiscard]] double weight_of(int32_t a, int32_t b) const {
    return std::min(weights[a], weights[b]);
  }
};

/// Where a hidden elbow or knee must be for its bones to reach: the nearest such place to `guess`.
Vec3 middle_joint(const Vec3& root, const Vec3& guess, const Vec3& end, double upper, double lower);

}  // namespace marrow::ik
