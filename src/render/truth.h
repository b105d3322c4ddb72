#pragma once

#include <span>
#include <vector>

#include "render/shot.h"

/// Ground truth of a shot. Each image shows the surface in exactly the mask's pixels.
namespace marrow::render {

/// 255 for the surface.
void draw_mask(const Shot& shot, std::span<uint8_t> image);

/// The part of the nearest vertex, or zero.
void draw_parts(const Shot& shot, std::span<const uint8_t> vertex_parts, std::span<uint8_t> image);

/// Along the camera's axis, with the stage. Zero for the sky.
void draw_depth(const Shot& shot, std::span<float> image);

/// RGB, with the stage: x right, y up and z toward the camera, from -1 at 0 to 1 at 255. The sky is
/// black.
void draw_normals(const Shot& shot, std::span<uint8_t> image);

/// The box around each part's pixels, by part. The first is around the whole mask.
std::vector<Rect> part_boxes(const Shot& shot, std::span<const uint8_t> vertex_parts,
                             size_t part_count);

/// A joint lies under the skin. It shows where the skin over it is its own, and near it.
struct Probe {
  Vec3 position;
  uint32_t own_parts;  // a bit for each
  double reach;        // how deep under its own skin the joint can be
};

/// COCO's numbering.
enum class Visibility : uint8_t { kOutside, kHidden, kVisible };

Visibility visibility(const Shot& shot, std::span<const uint8_t> vertex_parts, const Probe& probe);

}  // namespace marrow::render
