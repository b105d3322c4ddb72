#pragma once

#include <array>
#include <cstdint>

#include "base/geometry.h"

/// Clean-up of the whole body's contacts. Lengths are metres on a body with cskel27's legs, with
/// +Y up and the floor at zero.
namespace marrow {

/// What a body can rest on. The sided ones are the left's, and part_of gives the right's.
enum BodyPart : uint8_t {
  kSeat,
  kBack,
  kSkull,
  kKnee,
  kHeel,
  kBall,
  kToes,
  kElbow,
  kPalm,
  kHandTip
};
constexpr size_t kSidedParts = kHandTip + 1 - kKnee;
constexpr size_t kBodyParts = kKnee + 2 * kSidedParts;

constexpr size_t part_of(size_t side, BodyPart part) { return part + side * kSidedParts; }
constexpr size_t side_of(size_t part) { return part < kKnee + kSidedParts ? 0 : 1; }
constexpr BodyPart kind_of(size_t part) {
  return static_cast<BodyPart>(part - side_of(part) * kSidedParts);
}
constexpr bool is_foot(size_t part) { return kind_of(part) >= kHeel && kind_of(part) <= kToes; }

/// How far a usual person's flesh reaches from each Marker. A foot's is the body's own.
constexpr std::array<float, kHandTip + 1> kUsualFleshMetres{0.08F, 0.06F, 0.09F, 0.05F,  0,
                                                            0,     0,     0.04F, 0.025F, 0.02F};
/// From the head joint, in its anatomical frame.
inline Vec3 usual_skull() { return {0, 0.08, 0.02}; }
/// From a wrist to its knuckles.
constexpr double kPalmInForearms = 0.35;

/// A part of the performer, who has no mesh.
struct Marker {
  /// Between the hip joints or the shoulders, the middle of the skull, the ball of the foot, the
  /// knuckles for kHandTip, and otherwise the joint.
  Vec3 at;
  /// The height of a usual person's flesh there.
  double underside;
};
using Markers = std::array<Marker, kBodyParts>;

inline double sole_of(const Markers& body, size_t side) {
  return std::min(body[part_of(side, kHeel)].underside, body[part_of(side, kBall)].underside);
}

}  // namespace marrow
