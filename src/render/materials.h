#pragma once

#include <optional>
#include <span>
#include <vector>

#include "render/surface.h"
#include "render/texture.h"

namespace marrow::render {

struct Material {
  F32x4 colour = splat(1);  // linear RGB and alpha
  int32_t image = -1;
  Sampler sampler;
  bool has_map_alpha = false;
  float cutoff = 0;  // what has less alpha is not there
  bool is_one_sided = false;
};

/// What a mesh's `textured` picture is made of. Only materials change what it covers.
struct Finish {
  std::vector<float> uvs;      // vertices x 2, or none
  std::vector<float> colours;  // vertices x 3, linear, or none
  std::vector<Material> materials;
  std::vector<uint32_t> face_materials;  // or none, for the first everywhere
  std::vector<Bytes> images;             // files
};

/// A finish, with its images decoded when they are first needed.
class Materials {
 public:
  /// Neighbouring faces that are rasterised alike.
  struct Run {
    size_t first_face;
    size_t face_count;
    bool is_one_sided;
    bool has_holes;
  };

  Materials(Finish finish, const Surface& surface);

  /// Whether it says nothing of the mesh's colour.
  [[nodiscard]] bool is_blank() const { return is_blank_; }

  /// Makes `runs`, `shadow_faces` and `is_there` ready, and with `colours` also `albedo`.
  void load(const Surface& surface, bool colours);

  [[nodiscard]] std::span<const Run> runs() const { return runs_; }
  [[nodiscard]] bool has_holes() const { return has_holes_; }
  /// The faces, of points, that are not cut out at their middle.
  [[nodiscard]] std::span<const uint32_t> shadow_faces(const Surface& surface) const {
    return has_holes_ ? shadow_faces_ : surface.point_faces();
  }

  /// Linear RGB and alpha. `weights` has one for each corner, in the lanes of a Footprint.
  [[nodiscard]] F32x4 albedo(const Surface& surface, size_t face,
                             const std::array<F32x4, 3>& weights) const;
  [[nodiscard]] bool is_there(const Surface& surface, size_t face,
                              const std::array<F32x4, 3>& weights) const {
    return albedo(surface, face, weights)[3] >= material_of(face).cutoff;
  }

 private:
  [[nodiscard]] const Material& material_of(size_t face) const {
    return finish_.materials[finish_.face_materials.empty() ? 0 : finish_.face_materials[face]];
  }
  [[nodiscard]] bool may_cut(const Material& material) const;

  Finish finish_;
  bool is_blank_;
  bool has_holes_ = false;
  std::vector<std::optional<Texture>> textures_;
  std::vector<Run> runs_;
  std::vector<uint32_t> shadow_faces_;
};

}  // namespace marrow::render
