#include "mesh/exact_bounds.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace marrow {
namespace {

using simd::F32x4;
using Indices = int32_t __attribute__((vector_size(16)));

constexpr float kInfinity = std::numeric_limits<float>::infinity();

Bounds empty_box() { return {simd::splat(kInfinity), simd::splat(-kInfinity)}; }

float squared_length(F32x4 v) {
  const F32x4 squares = v * v;
  return squares[0] + squares[1] + squares[2];
}

bool reaches_past(const Bounds& reach, const Bounds& box) {
  const Indices outside = (reach.min < box.min) | (reach.max > box.max);
  return (outside[0] | outside[1] | outside[2]) != 0;
}

}  // namespace

BoundsFinder::Result BoundsFinder::measure(Skin& skin, Palette palette) {
  if (reaches_.empty()) return {empty_box(), -1};
  const Bounds box = find_box(skin, palette);
  return {box, find_radius(skin, palette, (box.min + box.max) / 2)};
}

Bounds BoundsFinder::find_box(Skin& skin, Palette palette) {
  const std::span<const Skin::Patch> patches = skin.patches();
  Bounds widest = empty_box();
  Indices lowest{};
  Indices highest{};
  for (size_t p = 0; p < patches.size(); ++p) {
    const Bounds reach = reaches_[p] = skin.bound(patches[p], palette);
    const Indices index = Indices{} + static_cast<int32_t>(p);
    lowest = reach.min < widest.min ? index : lowest;
    highest = reach.max > widest.max ? index : highest;
    widest = {simd::min(widest.min, reach.min), simd::max(widest.max, reach.max)};
  }

  Bounds box = empty_box();
  const auto include = [&](size_t p) {
    if (!reaches_past(reaches_[p], box)) return;
    Bounds own = empty_box();
    for (const F32x4 point : skin.pose(patches[p], palette)) {
      own = {simd::min(own.min, point), simd::max(own.max, point)};
    }
    reaches_[p] = own;
    box = {simd::min(box.min, own.min), simd::max(box.max, own.max)};
  };
  // The likeliest patches go first, and rule out most of the others.
  for (size_t axis = 0; axis < 3; ++axis) {
    include(lowest[axis]);
    include(highest[axis]);
  }
  for (size_t p = 0; p < patches.size(); ++p) include(p);
  return box;
}

float BoundsFinder::find_radius(Skin& skin, Palette palette, F32x4 centre) {
  const auto squared_reach = [&](const Bounds& reach) {
    return squared_length(simd::max(centre - reach.min, reach.max - centre));
  };
  float squared = 0;
  const auto include = [&](size_t p) {
    if (squared_reach(reaches_[p]) <= squared) return;
    for (const F32x4 point : skin.pose(skin.patches()[p], palette)) {
      squared = std::max(squared, squared_length(point - centre));
    }
  };
  include(std::ranges::max_element(reaches_, {}, squared_reach) - reaches_.begin());
  for (size_t p = 0; p < reaches_.size(); ++p) include(p);
  return std::sqrt(squared);
}

}  // namespace marrow
