#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/simd.h"
#include "model/skinned_mesh.h"

namespace marrow {

/// Skinning matrices: each bone's world matrix times its bind inverse.
using Palette = std::span<const simd::Matrix>;

struct Bounds {
  simd::F32x4 min;
  simd::F32x4 max;
};

/// A mesh prepared for linear-blend skinning.
///
/// Vertices that agree in every attribute are welded into one point and skinned once. Points are
/// grouped into patches: neighbours with the same number of influences. A patch can be bounded
/// without skinning it, so a reduction skins only the few patches that could change its answer.
class Skin {
 public:
  struct Influence {
    uint32_t bone;
    float weight;
  };

  struct Patch {
    simd::F32x4 centre;  // of its box in the bind pose
    simd::F32x4 half_size;
    uint32_t first_point;
    uint32_t point_count;
    uint32_t first_influence;
    uint32_t influence_count;  // for each point
    uint32_t first_bone;       // every bone that moves any of its points
    uint32_t bone_count;
    float min_total_weight;
    float max_total_weight;
    bool rigid;  // one bone, at full weight
  };

  /// Vertices stay apart where they differ in `weld_classes`, if it is not empty.
  /// Only bounds and rays gain from `small_patches`, which take time to make.
  Skin(const SkinnedMesh& mesh, size_t bone_count, std::span<const uint32_t> weld_classes = {},
       bool small_patches = true);

  [[nodiscard]] size_t bone_count() const { return bone_count_; }
  [[nodiscard]] size_t vertex_count() const { return point_of_vertex_.size(); }
  [[nodiscard]] size_t point_count() const { return first_vertex_.size(); }
  [[nodiscard]] bool has_normals() const { return !rest_normals_.empty(); }
  [[nodiscard]] std::span<const Patch> patches() const { return patches_; }

  /// The first of the mesh's vertices that a point stands for, and how many it does.
  [[nodiscard]] uint32_t first_vertex(size_t point) const { return first_vertex_[point]; }
  [[nodiscard]] uint32_t multiplicity(size_t point) const { return multiplicity_[point]; }
  [[nodiscard]] uint32_t point_of(size_t vertex) const { return point_of_vertex_[vertex]; }

  /// Replaces the bind pose with xyz for each of the mesh's vertices, as blend shapes do. The
  /// patches' boxes stay those of the first, so `bound` no longer holds.
  void set_rest_positions(std::span<const float> vertices) {
    for (size_t p = 0; p < first_vertex_.size(); ++p) {
      std::memcpy(&rest_positions_[p * 3], &vertices[size_t{first_vertex_[p]} * 3],
                  3 * sizeof(float));
    }
  }

  /// Skins every point. Normals come out at unit length.
  void pose(Palette palette, bool with_normals);

  /// Skins one patch. The result is valid until the next pose.
  std::span<const simd::F32x4> pose(const Patch& patch, Palette palette);

  /// A box that holds the posed patch.
  [[nodiscard]] Bounds bound(const Patch& patch, Palette palette) const;

  /// Writes xyz of the last pose for the mesh's vertices from `first`, as many as fill `out`.
  void write_positions(size_t first, std::span<float> out) const;
  void write_normals(size_t first, std::span<float> out) const;

 private:
  friend class Morphs;
  friend class RigidRuns;
  friend class SkinBuilder;

  template <bool WithNormals>
  void pose_patch(const Patch& patch, Palette palette);

  size_t bone_count_;
  std::vector<Patch> patches_;
  std::vector<uint32_t> patch_bones_;
  std::vector<Influence> influences_;
  std::vector<float> rest_positions_;  // points x 3
  std::vector<float> rest_normals_;
  std::vector<uint32_t> point_of_vertex_;
  std::vector<uint32_t> first_vertex_;
  std::vector<uint32_t> multiplicity_;
  std::vector<simd::F32x4> positions_;
  std::vector<simd::F32x4> normals_;
};

}  // namespace marrow
