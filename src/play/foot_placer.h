#pragma once

#include "play/posed_nodes.h"

namespace marrow {

/// Stands a pose that was made for a level floor on the real ground. Planted feet stay where they
/// are, and the pelvis comes down as far as the legs need. Up is the world's +Y.
class FootPlacer {
 public:
  /// Under each foot: the ball, heel, toes, and a point to either side.
  static constexpr size_t kProbesPerFoot = 5;
  using Probes = std::array<Vec3, 2 * kProbesPerFoot>;

  /// The first half of an update. `floor` is the character's origin. The caller then sets the y of
  /// each probe to the ground's height there, or to NaN for none.
  void probe(const PosedNodes& nodes, const Anatomy& body, const Vec3& floor, double seconds);
  void place(PosedNodes& nodes, const Anatomy& body, double weight);
  /// The next update starts afresh.
  void forget() { has_history_ = false; }

  Probes probes;

 private:
  struct Foot {
    SolePlaces sole;  // as played
    size_t lowest = 0;
    Vec3 hold = Vec3::Zero();  // along the ground, from where it is played to where it stays
    double down = 0;           // from 0 in the air to 1
    double clearance = 0;
    Vec3 spot = Vec3::Zero();  // of the ground under its ball
    Vec3 normal = Vec3::UnitY();
  };

  void hold_foot(Foot& foot, const SolePlaces& sole, double body_speed);
  void find_ground(Foot& foot, std::span<const Vec3> under) const;
  [[nodiscard]] double lowest_of(const Foot& foot) const;

  std::array<Foot, 2> feet_;
  Vec3 floor_ = Vec3::Zero();
  double floor_under_pelvis_ = 0;  // the height that the pelvis is played above
  double moved_ = 0;               // along the ground, in this update
  double rise_ = 0;
  double seconds_ = 0;
  double leg_ = 0;
  bool has_history_ = false;
};

}  // namespace marrow
