#pragma once

#include <span>
#include <vector>

#include "render/shot.h"

namespace marrow::render {

struct Probe {
  Vec3 position;
  int32_t parent;      // among the probes, or -1
  uint8_t part;        // of its bone
  uint32_t own_parts;  // a bit for each part whose skin lies over it
};

/// COCO's numbering.
enum class Visibility : uint8_t { kOutside, kHidden, kVisible };

/// A joint lies under the skin. It shows where the skin before it is its own, and is not much
/// further from it than from the bones that the skin lies on.
std::vector<Visibility> joint_visibility(const Shot& shot, size_t subject,
                                         std::span<const Probe> joints);

}  // namespace marrow::render
