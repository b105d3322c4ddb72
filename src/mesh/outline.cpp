#include "mesh/outline.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <memory>
#include <utility>

#include "base/function_ref.h"
#include "base/rotation.h"

namespace marrow {
namespace {

using simd::F32x4;

// Each is used both ways, so no direction is more than 8 degrees from one of them.
constexpr size_t kAxes = 128;
constexpr size_t kInfluences = 4;
constexpr size_t kRecentVertices = 4093;
// What may be left outside, as a share of the character's size.
constexpr float kTolerance = 0.0015F;
// Vertices that a second bone moves by this much come to the surface when the joint bends.
constexpr float kSharedWeight = 0.2F;

struct Vertex {
  F32x4 place;
  std::array<uint32_t, kInfluences> bones;
  std::array<float, kInfluences> weights;  // the largest first
};

Vertex vertex_at(const SkinnedMesh& mesh, std::span<const simd::Matrix> skinning, size_t index) {
  Vertex vertex{};
  const float* xyz = &mesh.positions[index * 3];
  for (size_t at = index * mesh.influences; at < (index + 1) * mesh.influences; ++at) {
    float weight = mesh.skin_weights[at];
    uint32_t bone = mesh.skin_indices[at];
    if (weight == 0) continue;
    vertex.place += skinning[bone].point(F32x4{xyz[0], xyz[1], xyz[2], 0}) * weight;
    for (size_t k = 0; k < kInfluences; ++k) {
      if (weight <= vertex.weights[k]) continue;
      std::swap(weight, vertex.weights[k]);
      std::swap(bone, vertex.bones[k]);
    }
  }
  return vertex;
}

/// Spread evenly over half a sphere, four to a vector.
struct Axes {
  std::array<F32x4, kAxes / 4> x, y, z;

  Axes() {
    for (size_t i = 0; i < kAxes; ++i) {
      const F32x4 way = to_simd(spread_direction(i, 2 * kAxes));
      x[i / 4][i % 4] = way[0];
      y[i / 4][i % 4] = way[1];
      z[i / 4][i % 4] = way[2];
    }
  }
};

/// How far some points reach along each axis, then against each, and which point does.
struct Reach {
  std::array<F32x4, kAxes / 2> far;
  std::array<simd::I32x4, kAxes / 2> who{};

  Reach() { far.fill(simd::splat(-INFINITY)); }

  void extend(const Axes& axes, F32x4 place, int32_t index) {
    const F32x4 x = simd::splat_lane<0>(place);
    const F32x4 y = simd::splat_lane<1>(place);
    const F32x4 z = simd::splat_lane<2>(place);
    for (size_t i = 0; i < kAxes / 4; ++i) {
      const F32x4 along = axes.x[i] * x + axes.y[i] * y + axes.z[i] * z;
      const size_t back = i + kAxes / 4;
      who[i] = along > far[i] ? simd::I32x4{} + index : who[i];
      who[back] = -along > far[back] ? simd::I32x4{} + index : who[back];
      far[i] = simd::max(far[i], along);
      far[back] = simd::max(far[back], -along);
    }
  }
};

/// The corners of a group of vertices, to within `tolerance`.
std::vector<int32_t> corners_of(const Reach& group, const Axes& axes,
                                FunctionRef<F32x4(int32_t)> place_of, float tolerance) {
  std::vector<int32_t> corners;
  Reach kept;
  // Coarse to fine, so that the corners go in before the points beside them.
  for (const float slack : {16 * tolerance, 4 * tolerance, tolerance}) {
    for (size_t i = 0; i < 2 * kAxes; ++i) {
      if (!(group.far[i / 4][i % 4] - kept.far[i / 4][i % 4] > slack)) continue;
      corners.push_back(group.who[i / 4][i % 4]);
      kept.extend(axes, place_of(corners.back()), 0);
    }
  }
  return corners;
}

std::vector<bool> rigid_vertices(const Character& character) {
  const SkinnedMesh& mesh = character.mesh;
  std::vector<bool> is_rigid(mesh.vertex_count());
  for (const MeshPart& part : character.parts) {
    const size_t first = part.first_vertex * mesh.influences;
    size_t whole = 0;
    for (size_t at = first; whole < part.vertex_count && mesh.skin_weights[at] == 1 &&
                            mesh.skin_indices[at] == mesh.skin_indices[first];
         at += mesh.influences)
      ++whole;
    if (whole == part.vertex_count) std::fill_n(is_rigid.begin() + part.first_vertex, whole, true);
  }
  return is_rigid;
}

/// The place among `listed` of each bone, or of the nearest one above it.
std::vector<int32_t> numbers_among(std::span<const int32_t> parents,
                                   std::span<const int32_t> listed) {
  std::vector<int32_t> numbers(parents.size(), kNoJoint);
  for (int32_t i = 0; i < std::ssize(listed); ++i) {
    if (listed[i] != kNoJoint) numbers.at(listed[i]) = i;
  }
  for (size_t bone = 0; bone < parents.size(); ++bone) {
    if (numbers[bone] == kNoJoint && parents[bone] != kNoJoint)
      numbers[bone] = numbers[parents[bone]];
  }
  return numbers;
}

}  // namespace

Outline outline_of(const Character& character, std::span<const int32_t> listed) {
  const SkinnedMesh& mesh = character.mesh;
  const std::vector<Affine> worlds = character.bones.rest_worlds();
  std::vector<simd::Matrix> skinning(worlds.size());
  for (size_t b = 0; b < worlds.size(); ++b)
    skinning[b] = to_simd(multiply(worlds[b], character.bind_inverses[b]));
  const Axes axes;
  const std::vector<bool> is_rigid = rigid_vertices(character);
  // For each bone its own vertices, then for each those that it shares, and then its rigid ones.
  std::vector<std::unique_ptr<Reach>> groups(3 * worlds.size());
  F32x4 least = simd::splat(INFINITY);
  F32x4 most = -least;
  std::vector<uint64_t> seen(kRecentVertices);
  for (size_t v = 0; v < mesh.vertex_count(); ++v) {
    const Vertex vertex = vertex_at(mesh, skinning, v);
    // A mesh with no index has each vertex several times, close together.
    const auto bits = std::bit_cast<std::array<uint32_t, 4>>(vertex.place);
    const uint64_t key =
        (uint64_t{bits[0] ^ vertex.bones[0]} << 32 | bits[1]) + bits[2] * 0x9E3779B97F4A7C15U;
    if (vertex.weights[0] == 0 || std::exchange(seen[key % seen.size()], key + 1) == key + 1)
      continue;
    const size_t kind = is_rigid[v] ? 2 : vertex.weights[1] > kSharedWeight ? 1 : 0;
    std::unique_ptr<Reach>& group = groups[kind * worlds.size() + vertex.bones[0]];
    if (!group) group = std::make_unique<Reach>();
    group->extend(axes, vertex.place, static_cast<int32_t>(v));
    least = simd::min(least, vertex.place);
    most = simd::max(most, vertex.place);
  }
  const float tolerance = kTolerance * static_cast<float>(to_vec3(most - least).maxCoeff());
  const std::vector<int32_t> numbers = numbers_among(character.bones.parents, listed);
  Outline outline;
  for (size_t g = 0; g < groups.size(); ++g) {
    if (g == 2 * worlds.size()) outline.first_rigid = outline.points.vertex_count();
    const int32_t first = numbers[g % worlds.size()];
    if (!groups[g] || first == kNoJoint) continue;
    const Affine to_bone = inverse(worlds[listed[first]]);
    // Scenes hide parts by scaling them to nothing.
    if (!to_bone.matrix().allFinite()) continue;
    for (const int32_t v : corners_of(
             *groups[g], axes, [&](int32_t each) { return vertex_at(mesh, skinning, each).place; },
             tolerance)) {
      const Vertex vertex = vertex_at(mesh, skinning, v);
      const F32x4 local = to_simd(to_bone).point(vertex.place);
      for (size_t k = 0; k < kInfluences; ++k) {
        const int32_t bone = numbers[vertex.bones[k]];
        if (k < 3) outline.points.positions.push_back(local[k]);
        outline.points.skin_indices.push_back(bone == kNoJoint ? first : bone);
        outline.points.skin_weights.push_back(vertex.weights[k]);
      }
    }
  }
  return outline;
}

}  // namespace marrow
