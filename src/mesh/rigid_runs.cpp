#include "mesh/rigid_runs.h"

#include <algorithm>

namespace marrow {
namespace {

using simd::F32x4;

// A shorter run would not repay its setting up.
constexpr size_t kLeastRun = 32;
// With more vertices than this to a point, copying the points is the quicker way.
constexpr size_t kMostRepeats = 2;

void skin_run(const simd::Matrix& bone, const float* xs, size_t stride, std::span<float> out) {
  const simd::Matrix m = bone;
  const float* ys = xs + stride;
  const float* zs = ys + stride;
  float* to = out.data();
  for (size_t left = out.size() / 12; left > 0; --left, xs += 4, ys += 4, zs += 4, to += 12) {
    const auto along = [&]<int Axis>() {
      using simd::load, simd::splat_lane;
      return (splat_lane<Axis>(m.x) * load(xs) + splat_lane<Axis>(m.y) * load(ys)) +
             (splat_lane<Axis>(m.z) * load(zs) + splat_lane<Axis>(m.origin));
    };
    const F32x4 x = along.operator()<0>();
    const F32x4 y = along.operator()<1>();
    const F32x4 z = along.operator()<2>();
    const F32x4 xy = __builtin_shufflevector(x, y, 0, 2, 4, 6);
    const F32x4 yz = __builtin_shufflevector(y, z, 1, 3, 5, 7);
    const F32x4 zx = __builtin_shufflevector(z, x, 0, 2, 5, 7);
    simd::store(to, __builtin_shufflevector(xy, zx, 0, 2, 4, 6));
    simd::store(to + 4, __builtin_shufflevector(yz, xy, 0, 2, 5, 7));
    simd::store(to + 8, __builtin_shufflevector(zx, yz, 1, 3, 5, 7));
  }
  for (; to < out.data() + out.size(); to += 3) {
    const F32x4 position = (m.x * *xs++ + m.y * *ys++) + (m.z * *zs++ + m.origin);
    std::memcpy(to, &position, 3 * sizeof(float));
  }
}

}  // namespace

RigidRuns::RigidRuns(Skin& skin) : skin_(skin), is_loose_(skin.patches_.size()) {
  std::vector<uint32_t> patch_of_point(skin.point_count());
  for (uint32_t p = 0; p < skin.patches_.size(); ++p) {
    std::fill_n(&patch_of_point[skin.patches_[p].first_point], skin.patches_[p].point_count, p);
  }
  constexpr uint32_t kBlended = UINT32_MAX;
  const auto bone_of = [&](size_t vertex) {
    const Skin::Patch& patch = skin.patches_[patch_of_point[skin.point_of(vertex)]];
    return patch.rigid ? skin.patch_bones_[patch.first_bone] : kBlended;
  };
  const size_t vertices = skin.vertex_count();
  const bool is_indexed = vertices <= kMostRepeats * skin.point_count();
  for (size_t first = 0, end = 0; first < vertices; first = end) {
    const uint32_t bone = bone_of(first);
    while (end < vertices && bone_of(end) == bone) ++end;
    if (!is_indexed || bone == kBlended || end - first < kLeastRun) {
      for (size_t v = first; v < end; ++v) is_loose_[patch_of_point[skin.point_of(v)]] = 1;
      continue;
    }
    runs_.push_back({first, end, bone, rest_.size()});
    for (size_t axis = 0; axis < 3; ++axis) {
      for (size_t v = first; v < end; ++v)
        rest_.push_back(skin.rest_positions_[size_t{skin.point_of(v)} * 3 + axis]);
    }
  }
}

void RigidRuns::pose(Palette palette) {
  palette_ = palette;
  for (size_t p = 0; p < is_loose_.size(); ++p) {
    if (is_loose_[p]) skin_.pose(skin_.patches_[p], palette);
  }
}

void RigidRuns::write_positions(size_t first, std::span<float> out) const {
  const size_t end = first + out.size() / 3;
  auto run = std::ranges::upper_bound(runs_, first, {}, &Run::end_vertex);
  while (first < end) {
    const bool is_in_run = run != runs_.end() && run->first_vertex <= first;
    const size_t next =
        run == runs_.end() ? end : std::min(end, is_in_run ? run->end_vertex : run->first_vertex);
    const std::span<float> part = out.first((next - first) * 3);
    if (is_in_run) {
      skin_run(palette_[run->bone], &rest_[run->first_rest + first - run->first_vertex],
               run->end_vertex - run->first_vertex, part);
      ++run;
    } else {
      skin_.write_positions(first, part);
    }
    out = out.subspan(part.size());
    first = next;
  }
}

}  // namespace marrow
