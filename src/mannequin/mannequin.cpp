#include "mannequin/mannequin.h"

#include <algorithm>
#include <cmath>

#include "mannequin/body_shape.h"
#include "mannequin/surface_net.h"

namespace marrow {
namespace {

constexpr double kCentimetre = 0.01;
constexpr double kCellMetres = 0.013;
constexpr double kHandCellShare = 0.33;
// Across these columns, counted from the middle, cells shrink from the body's size to the hand's.
constexpr double kShrinkStart = 42;
constexpr double kShrinkEnd = 66;
constexpr int kHalfColumns = 112;
constexpr double kMinWeight = 0.01;

/// Only the arms reach the outer columns, so there the grid closes in on the arm's line.
Vec3 place_grid_point(const Vec3& grid) {
  const double column = grid.x() - kHalfColumns - 0.5;
  const double shrinking = std::clamp(std::abs(column), kShrinkStart, kShrinkEnd) - kShrinkStart;
  const double size = std::lerp(1, kHandCellShare, shrinking / (kShrinkEnd - kShrinkStart));
  const double cells = std::min(std::abs(column), kShrinkStart) + shrinking * (1 + size) / 2 +
                       std::max(0.0, std::abs(column) - kShrinkEnd) * kHandCellShare;
  const Vec3 on_arm(std::copysign(cells * kCellMetres, column), 1.485, -0.025);
  const Vec3 plain(on_arm.x(), (grid.y() - 2.5) * kCellMetres, (grid.z() - 14) * kCellMetres);
  return on_arm + (plain - on_arm) * size;
}

void add_heaviest(Eigen::VectorXd weights, SkinnedMesh& mesh) {
  Eigen::Vector4d kept;
  for (double& weight : kept) {
    uint32_t joint = 0;
    weight = weights.maxCoeff(&joint);
    weights[joint] = 0;
    if (weight < kMinWeight) weight = 0;
    mesh.skin_indices.push_back(weight > 0 ? joint : 0);
  }
  for (const double weight : kept)
    mesh.skin_weights.push_back(static_cast<float>(weight / kept.sum()));
}

SkinnedMesh body_mesh() {
  const BodyShape shape;
  Surface surface = surface_net([&](const Vec3& point) { return shape.distance(point); },
                                place_grid_point, {2 * kHalfColumns + 2, 150, 35});
  SkinnedMesh mesh{.positions = std::vector<float>(surface.positions.size() * 3),
                   .normals = std::vector<float>(surface.positions.size() * 3),
                   .faces = std::move(surface.faces)};
  for (size_t v = 0; v < surface.positions.size(); ++v) {
    store_vec3(surface.positions[v], &mesh.positions[v * 3]);
    store_vec3(surface.normals[v], &mesh.normals[v * 3]);
    add_heaviest(shape.weights(surface.positions[v]), mesh);
  }
  return mesh;
}

}  // namespace

Character mannequin() {
  const Skeleton& skeleton = body_skeleton();
  // In centimetres under the root, as CozyClay's own rigs are.
  Character body{
      .bones = {skeleton.names, skeleton.parents}, .root_scale = kCentimetre, .mesh = body_mesh()};
  for (const Vec3& offset : skeleton.offsets) {
    body.bones.rest_locals.push_back(compose({.translation = offset / kCentimetre}));
  }
  for (const Affine& world : body.bones.rest_worlds(kCentimetre)) {
    body.bind_inverses.push_back(inverse(world));
  }
  body.parts.push_back({"Mannequin", 0, static_cast<uint32_t>(body.mesh.vertex_count()), 0,
                        static_cast<uint32_t>(body.mesh.faces.size() / 3)});
  return body;
}

}  // namespace marrow
