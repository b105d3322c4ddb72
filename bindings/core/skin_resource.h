#pragma once

#include <vector>

#include "bind.h"
#include "mesh/rigid_runs.h"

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
  virtual void pose(bool with_normals) { skin().pose(palette(), with_normals); }
  virtual void write_positions(size_t first, std::span<float> out) {
    skin().write_positions(first, out);
  }

  std::vector<simd::Matrix> matrices;
  std::vector<float> chunk;
};

/// A skin with no morphs.
class FixedSkinResource : public SkinResource {
 public:
  using SkinResource::SkinResource;

  void pose(bool with_normals) override {
    uses_runs_ = !with_normals;
    if (with_normals) return SkinResource::pose(true);
    if (!runs_) runs_ = std::make_unique<RigidRuns>(skin());
    runs_->pose(palette());
  }

  void write_positions(size_t first, std::span<float> out) override {
    if (!uses_runs_) return SkinResource::write_positions(first, out);
    runs_->write_positions(first, out);
  }

 private:
  std::unique_ptr<RigidRuns> runs_;
  bool uses_runs_ = false;
};

}  // namespace marrow::js
