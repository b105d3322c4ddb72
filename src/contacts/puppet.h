#pragma once

#include <vector>

#include "contacts/parts.h"
#include "contacts/solver.h"
#include "humanoid/humanoid.h"

namespace marrow {

/// The limbs are the left arm, the left leg, the right arm and the right leg.
constexpr size_t limb_of(size_t side, LimbKind kind) { return 2 * side + kind; }

/// The vectors of a Correction: the body's shift, then turns about the world's axes.
enum CorrectionBlock : uint8_t { kShift, kTrunkTurn, kHeadTurn, kFirstLimbBlock };
/// The whole limb's swing, then its added bend.
constexpr uint8_t swing_block(size_t limb) {
  return static_cast<uint8_t>(kFirstLimbBlock + 2 * limb);
}
/// A hand's turn. For a foot, its pitch and then its toes' own.
constexpr uint8_t end_block(size_t limb) { return swing_block(limb) + 1; }

/// Bones that a correction turns as one. Each piece keeps its way in the world when another turns.
enum Piece : uint8_t { kTrunkPiece, kHeadPiece, kFirstLimbPiece };
constexpr size_t kToesPiece = kEnd + 1;
constexpr size_t kPieces = kFirstLimbPiece + 4 * 4;
/// `along` is a LimbJoint, or kToesPiece.
constexpr uint8_t piece_of(size_t limb, size_t along) {
  return static_cast<uint8_t>(kFirstLimbPiece + 4 * limb + along);
}

/// A character as contacts see it: the bones that move, and a little of its surface.
struct Puppet {
  struct Bone {
    int32_t joint;   // in the clip
    int32_t parent;  // an earlier bone; the first is the hips
    uint8_t piece;
    simd::F32x4 offset;
  };
  struct Sphere {
    int32_t bone;
    float radius;
    simd::F32x4 centre;
  };
  /// A few spheres that stand for a stretch of an arm, and one round them all.
  struct Probe {
    Sphere bound;
    std::vector<Sphere> spheres;
    bool needs_fingers = false;
  };
  /// The two halves of the forearm, and the hand.
  static constexpr size_t kProbes = 3;
  struct Limb {
    std::array<int32_t, 3> bones;
    int32_t toes;           // kNoJoint if it has none
    simd::F32x4 hinge;      // in the upper bone's frame
    simd::F32x4 end_hinge;  // in the end's
    simd::F32x4 tip;        // in the end's: the ball of the foot, or the knuckles
    bool is_stiff;
  };
  /// One bone's share of a point: xyz in its frame and 1, all times the weight.
  struct Share {
    simd::F32x4 point;
    int32_t bone;
    bool is_last;
  };
  /// The points of one part that mainly follow one bone, inside a sphere on it.
  struct Cluster {
    Sphere bound;
    float padding;  // round each point, where a sphere stands in for flesh
    std::vector<Share> shares;
  };
  struct Part {
    std::vector<Cluster> clusters;
    int32_t anchor = 0;  // a bone from which no point is further than `reach`
    float reach = 0;
    bool needs_fingers = false;
    float rest_height = 0;  // of a heel or a ball that does not reach the floor at rest
  };
  /// A convex body on one bone, as how far it reaches in each of hull_directions().
  struct Hull {
    static constexpr size_t kVectors = 12;
    using Reach = std::array<simd::F32x4, kVectors>;
    Sphere bound;
    Reach reach;  // from the sphere's centre
    /// Run on into its neighbours, so that nothing leaves it by the cut between them.
    Reach joined_reach;
  };
  /// What arms keep out of. The trunk is a stack of hulls.
  enum Obstacle : uint8_t { kTrunk, kHead, kThighs, kObstacles };

  static constexpr size_t kMostHulls = 8;

  std::vector<Bone> bones;
  size_t first_finger = 0;  // they come last, and are posed only near the floor
  std::array<Limb, 4> limbs;
  std::array<std::array<Probe, kProbes>, 2> probes;
  int32_t chest = 0;
  int32_t neck = 0;  // where the head piece begins
  int32_t head = kNoJoint;
  std::array<Part, kBodyParts> parts;
  std::array<std::vector<Hull>, kObstacles> obstacles;
  /// Its height over a person's with the same legs. What is "near" grows with it.
  float size = 1;
};

}  // namespace marrow
