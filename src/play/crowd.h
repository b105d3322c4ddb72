#pragma once

#include "model/skinned_mesh.h"
#include "play/animator.h"
#include "play/crowd_view.h"
#include "play/skin_palette.h"

namespace marrow {

/// Takes each vertex, with a margin for morphs, into the box of every bone that moves it.
void extend_bone_boxes(const SkinnedMesh& mesh, double margin, std::span<Box3> boxes);

/// Places the members of an animator, which must outlive this, and poses those that are drawn.
class Crowd {
 public:
  /// The members to draw at one level of detail: those in view, and then those that only cast
  /// shadows. Each is the index of its first matrix, and then its colour.
  struct Batch {
    std::vector<simd::F32x4> instances;  // as long as there are slots
    uint32_t seen = 0;
    uint32_t drawn = 0;
  };

  /// `bone_boxes` hold the vertices that each bone of the palette moves, as they are bound.
  Crowd(Animator& animator, const SkinPalette& palette, std::vector<Box3> bone_boxes);

  /// Makes a member present, white and at the origin.
  void add(size_t member);
  void remove(size_t member) { members_[member].is_present = false; }
  [[nodiscard]] std::span<Eigen::Matrix4d> placements() { return placements_; }
  [[nodiscard]] std::span<simd::F32x4> colours() { return colours_; }

  /// Advances the first `count` members. With no view, all are drawn in full.
  void update(size_t count, double seconds, const CrowdView* view);
  /// Part of each update. Alone, it takes in new colours, and leaves out members past `count`.
  void fill_batches(size_t count);

  /// slots x bones: skinning matrices, with the placement in them. Drawn members have a slot each.
  [[nodiscard]] std::span<const simd::Matrix> matrices() const { return matrices_; }
  [[nodiscard]] const Batch& batch(size_t level) const { return batches_[level]; }

  /// A member's matrices as they are drawn, or else as they would be. Valid until the next call.
  std::span<const simd::Matrix> matrices_of(size_t member);
  /// Those of the last such call that had to pose, and before any, of the rest pose.
  [[nodiscard]] std::span<const simd::Matrix> spare_matrices() const { return spare_matrices_; }
  [[nodiscard]] Box3 box_round(std::span<const simd::Matrix> matrices) const;
  /// Holds all of a member as it is posed. Empty for one that is not played.
  Box3 box_of(size_t member);
  /// Holds every member of the last update, however it is posed.
  [[nodiscard]] Box3 loose_box() const;
  /// The members whose box a line passes through.
  std::vector<uint32_t> members_on(const Vec3& origin, const Vec3& direction);

 private:
  static constexpr uint32_t kNoSlot = UINT32_MAX;

  enum class Sight : uint8_t { kAbsent, kHidden, kShadow, kSeen };

  struct Member {
    simd::F32x4 sphere;  // its origin, and a radius that holds it
    simd::F32x4 posed_at;
    float posed_seconds_ago = 0;
    uint32_t slot = kNoSlot;
    uint8_t level = 0;
    Sight sight = Sight::kAbsent;
    bool is_due = true;  // to be posed
    bool is_present = false;
  };

  /// Returns how much its placement scales it.
  float advance(size_t index, double seconds);
  void look_at(size_t index, float scale, double seconds, const CrowdView* view);
  void fit_slots(size_t drawn);
  void pose(size_t member, std::span<simd::Matrix> out);

  Animator* animator_;
  const SkinPalette* palette_;
  std::vector<Box3> bone_boxes_;
  float flesh_ = 0;  // the furthest that a vertex is from a bone that moves it
  float rest_reach_ = 0;
  std::vector<Member> members_;
  std::vector<Eigen::Matrix4d> placements_;
  std::vector<simd::F32x4> colours_;
  std::vector<simd::Matrix> matrices_;
  std::vector<simd::Matrix> spare_matrices_;
  std::vector<uint32_t> free_slots_;
  std::array<Batch, CrowdView::kLevels> batches_;
  uint32_t updates_ = 0;
};

}  // namespace marrow
