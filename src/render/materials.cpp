#include "render/materials.h"

#include <algorithm>

namespace marrow::render {

Materials::Materials(Finish finish, const Surface& surface)
    : finish_(std::move(finish)),
      is_blank_(finish_.materials.empty() && finish_.colours.empty()),
      textures_(finish_.images.size()) {
  if (finish_.materials.empty()) {
    finish_.materials.emplace_back();
    finish_.face_materials.clear();
  }
  const std::vector<uint32_t>& chosen = finish_.face_materials;
  if (!chosen.empty() && (chosen.size() != surface.face_count() ||
                          std::ranges::max(chosen) >= finish_.materials.size()))
    fail("bad-rig", {"each face needs one of the ", finish_.materials.size(), " materials."});
  for (Material& material : finish_.materials) {
    if (finish_.uvs.empty()) material.image = -1;
  }
}

bool Materials::may_cut(const Material& material) const {
  const bool has_map = material.has_map_alpha && material.image >= 0 && material.cutoff > 0;
  return material.colour[3] * (has_map ? textures_[material.image]->least_alpha() : 1) <
         material.cutoff;
}

void Materials::load(const Surface& surface, bool colours) {
  for (const Material& material : finish_.materials) {
    const bool is_needed = colours || (material.has_map_alpha && material.cutoff > 0);
    if (material.image < 0 || !is_needed || textures_[material.image]) continue;
    textures_[material.image].emplace(decode_image(finish_.images[material.image]));
    finish_.images[material.image] = Bytes();
  }
  if (!runs_.empty()) return;
  std::vector<Run> runs;
  for (size_t face = 0; face < surface.face_count(); ++face) {
    const Material& material = material_of(face);
    const bool has_holes = may_cut(material);
    has_holes_ = has_holes_ || has_holes;
    if (runs.empty() || runs.back().is_one_sided != material.is_one_sided ||
        runs.back().has_holes != has_holes)
      runs.push_back({face, 0, material.is_one_sided, has_holes});
    ++runs.back().face_count;
  }
  shadow_faces_.clear();
  const F32x4 third = splat(1.0F / 3);
  for (size_t face = 0; has_holes_ && face < surface.face_count(); ++face) {
    if (may_cut(material_of(face)) && !is_there(surface, face, {third, third, third})) continue;
    const auto points = surface.point_faces().subspan(face * 3, 3);
    shadow_faces_.insert(shadow_faces_.end(), points.begin(), points.end());
  }
  runs_ = std::move(runs);
}

F32x4 Materials::albedo(const Surface& surface, size_t face,
                        const std::array<F32x4, 3>& weights) const {
  const Material& material = material_of(face);
  const auto vertices = surface.vertex_faces().subspan(face * 3, 3);
  F32x4 colour = material.colour;
  if (!finish_.colours.empty()) {
    F32x4 tint{0, 0, 0, 1};
    for (size_t i = 0; i < 3; ++i) {
      const float* rgb = &finish_.colours[size_t{vertices[i]} * 3];
      tint += F32x4{rgb[0], rgb[1], rgb[2], 0} * splat_lane<0>(weights[i]);
    }
    colour *= tint;
  }
  if (material.image < 0 || !textures_[material.image]) return colour;
  Footprint at{};
  for (size_t i = 0; i < 3; ++i) {
    at.u += weights[i] * finish_.uvs[size_t{vertices[i]} * 2];
    at.v += weights[i] * finish_.uvs[size_t{vertices[i]} * 2 + 1];
  }
  F32x4 texel = textures_[material.image]->sample(at, material.sampler);
  if (!material.has_map_alpha) texel[3] = 1;
  return colour * texel;
}

}  // namespace marrow::render
