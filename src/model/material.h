#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "base/geometry.h"

namespace marrow {

constexpr int32_t kNoImage = -1;

enum MapKind : uint8_t { kColourMap, kOpacityMap, kEmissionMap, kNormalMap, kMapKinds };

/// Colours are linear, and every number is from 0 to 1.
struct Material {
  std::string name;
  Vec3 colour = Vec3::Ones();
  double opacity = 1;
  Vec3 emission = Vec3::Zero();
  double roughness = 1;
  double metalness = 0;
  /// Indices into a list of images.
  std::array<int32_t, kMapKinds> maps{kNoImage, kNoImage, kNoImage, kNoImage};
};

}  // namespace marrow
