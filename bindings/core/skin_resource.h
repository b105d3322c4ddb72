#pragma once

#include <vector>

#include "bind.h"
#include "mesh/skin.h"

namespace marrow::js {

/// A skin with the buffers that JavaScript reads and writes in place.
class SkinResource : public Resource {
 public:
  // Vertices leave in pieces that stay in the cache between being written here and copied out.
  static constexpr size_t kChunkVertices = 1024;

  explicit SkinResource(size_t bone_count) : matrices(bone_count), chunk(kChunkVertices * 3) {}

  virtual Skin& skin() = 0;
  /// The skinning matrices that `matrices` stands for.
  virtual Palette palette() = 0;

  std::vector<simd::Matrix> matrices;
  std::vector<float> chunk;
};

}  // namespace marrow::js
