#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace marrow {

/// Area-weighted normals, shared by all vertices at one position.
std::vector<float> smooth_normals(std::span<const float> positions,
                                  std::span<const uint32_t> faces);

}  // namespace marrow
