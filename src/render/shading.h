#pragma once

#include <span>

#include "render/light.h"
#include "render/shadow.h"
#include "render/shot.h"

namespace marrow::render {

/// Lights the surface, which has a colour for each vertex, and lays it over an RGB image.
void shade(const Shot& shot, const ShadowMap& shadow, std::span<const Rgb> colours,
           std::span<uint8_t> image);

}  // namespace marrow::render
