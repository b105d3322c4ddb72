#include "mesh/morphs.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "base/limits.h"
#include "base/statistics.h"
#include "mesh/weld.h"

namespace marrow {
namespace {

using simd::F32x4;

F32x4 load_xyz(const float* xyz) { return F32x4{xyz[0], xyz[1], xyz[2], 0}; }

}  // namespace

MorphTarget MorphTarget::from_dense(std::span<const float> values, std::span<const float> base) {
  const size_t bad = first_beyond(values, limits::kMagnitude);
  if (bad < values.size()) fail("bad-rig", {"a morph of vertex ", bad / 3, " is not finite."});
  MorphTarget target;
  for (size_t i = 0; i < values.size(); i += 3) {
    const F32x4 offset = load_xyz(&values[i]) - (base.empty() ? F32x4{} : load_xyz(&base[i]));
    if (__builtin_reduce_or(offset != 0) == 0) continue;
    target.moves.push_back({offset, static_cast<uint32_t>(i / 3)});
  }
  return target;
}

std::vector<MorphTarget> morph_targets(const Character& character) {
  std::vector<MorphTarget> targets;
  for (const BlendShape& shape : character.morphs) {
    std::vector<MorphTarget::Move>& moves = targets.emplace_back().moves;
    for (size_t i = 0; i < shape.vertices.size(); ++i) {
      moves.push_back({load_xyz(&shape.offsets[i * 3]), shape.vertices[i]});
    }
  }
  return targets;
}

std::vector<uint32_t> morph_classes(std::span<const MorphTarget> targets, size_t vertex_count) {
  std::vector<uint32_t> classes(vertex_count);
  uint32_t unused_class = 1;
  for (const MorphTarget& target : targets) {
    const Welding alike = weld(target.moves.size(), 4, [&](size_t i, std::span<uint32_t> key) {
      for (size_t axis = 0; axis < 3; ++axis) key[axis] = weld_word(target.moves[i].offset[axis]);
      key[3] = classes[target.moves[i].index];
    });
    for (size_t i = 0; i < target.moves.size(); ++i) {
      classes[target.moves[i].index] = unused_class + alike.group_of[i];
    }
    unused_class += alike.firsts.size();
  }
  return classes;
}

Morphs::Morphs(std::vector<MorphTarget> targets, const Skin& skin)
    : targets_(std::move(targets)), weights_(targets_.size()) {
  if (targets_.empty()) return;
  unmorphed_ = skin.rest_positions_;
  std::vector<uint8_t> moved(skin.point_count());
  for (MorphTarget& target : targets_) {
    std::erase_if(target.moves, [&](const MorphTarget::Move& move) {
      return skin.first_vertex(skin.point_of(move.index)) != move.index;
    });
    for (MorphTarget::Move& move : target.moves) {
      move.index = skin.point_of(move.index);
      moved[move.index] = 1;
    }
  }
  for (uint32_t p = 0; p < skin.patches_.size(); ++p) {
    const Skin::Patch& patch = skin.patches_[p];
    const auto flags = std::span(moved).subspan(patch.first_point, patch.point_count);
    if (std::ranges::count(flags, 1) > 0) moved_patches_.push_back(p);
  }
}

void Morphs::apply(std::span<const float> weights, Skin& skin) {
  if (std::ranges::equal(weights, weights_)) return;
  std::ranges::copy(weights, weights_.begin());
  float* rest = skin.rest_positions_.data();
  std::ranges::copy(unmorphed_, rest);
  for (size_t t = 0; t < targets_.size(); ++t) {
    if (weights[t] == 0) continue;
    for (const MorphTarget::Move& move : targets_[t].moves) {
      const F32x4 offset = move.offset * weights[t];
      float* xyz = rest + size_t{move.index} * 3;
      xyz[0] += offset[0];
      xyz[1] += offset[1];
      xyz[2] += offset[2];
    }
  }
  for (const uint32_t p : moved_patches_) {
    Skin::Patch& patch = skin.patches_[p];
    F32x4 low = simd::splat(std::numeric_limits<float>::max());
    F32x4 high = -low;
    for (size_t point = patch.first_point; point < patch.first_point + patch.point_count; ++point) {
      const F32x4 position = load_xyz(rest + point * 3);
      low = simd::min(low, position);
      high = simd::max(high, position);
    }
    patch.centre = (low + high) / 2;
    patch.half_size = (high - low) / 2;
  }
}

}  // namespace marrow
