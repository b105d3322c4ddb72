#pragma once

#include <cstdint>
#include <optional>

#include "formats/bvh.h"
#include "model/clip.h"

namespace marrow {

/// What a position channel does to the matching part of its joint's OFFSET. Files do not say.
enum class PositionRule : uint8_t { kReplace, kAdd };

struct BvhClip {
  Clip clip;
  PositionRule position_rule = PositionRule::kReplace;
  Warnings warnings;
};

/// With no rule given it is detected, and is kReplace where the file gives no evidence.
BvhClip clip_from_bvh(const BvhFile& file, std::optional<PositionRule> rule);

}  // namespace marrow
