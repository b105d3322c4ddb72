#pragma once

#include <span>

#include "render/light.h"
#include "render/shadow.h"
#include "render/shot.h"

namespace marrow::render {

enum class Colouring : uint8_t { kParts, kClay, kMaterials };

/// Lights the subjects, and lays them over an RGB image.
void shade(const Shot& shot, const Lights& lights, const ShadowMap& shadow, Colouring colouring,
           std::span<uint8_t> image);

}  // namespace marrow::render
