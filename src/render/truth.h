#pragma once

#include <span>
#include <vector>

#include "render/shot.h"

/// Ground truth of a shot. Each image shows the subjects in exactly the mask's pixels.
namespace marrow::render {

/// 255 for any subject.
void draw_mask(const Shot& shot, std::span<uint8_t> image);

/// The part of the nearest vertex, or zero.
void draw_parts(const Shot& shot, std::span<uint8_t> image);

/// The subject's number, from 1, or zero.
void draw_instances(const Shot& shot, std::span<uint8_t> image);

/// Along the camera's axis, with the stage. Zero for the sky.
void draw_depth(const Shot& shot, std::span<float> image);

/// RGB, with the stage: x right, y up and z toward the camera, from -1 at 0 to 1 at 255. The sky is
/// black.
void draw_normals(const Shot& shot, std::span<uint8_t> image);

/// x and y, in pixels, to where each pixel's point lies in the subjects' next pose, through `next`.
/// Zero for the sky, and kUnknownFlow for what goes behind the camera.
void draw_flow(const Shot& shot, const View& next, std::span<float> image);
constexpr float kUnknownFlow = 1e10F;

/// The box around the pixels of each of a subject's parts. The first is around them all.
std::vector<Rect> part_boxes(const Shot& shot, size_t subject, size_t part_count);

/// A subject's pixels but for those of one part, as COCO stores a mask: down each column in turn,
/// the lengths of runs outside it and inside it.
std::vector<uint32_t> mask_runs(const Shot& shot, size_t subject, uint8_t without_part);

}  // namespace marrow::render
