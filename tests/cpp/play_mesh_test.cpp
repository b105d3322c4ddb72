#include <algorithm>

#include "mesh/animated_mesh.h"
#include "support.h"

namespace marrow {
namespace {

constexpr size_t kBones = 5;
constexpr size_t kVertices = 1500;

/// Small triangles on one to three bones, with one morph target, in a random pose.
class AnimatedMeshTest : public testing::Test {
 protected:
  AnimatedMeshTest() {
    mesh_.influences = 3;
    Vec3 centre;
    for (uint32_t v = 0; v < kVertices; ++v) {
      if (v % 3 == 0) centre = random_.vector();
      const Vec3 position = centre + random_.vector(0.1);
      const size_t used = 1 + v / 4 % 3;
      for (size_t k = 0; k < 3; ++k) {
        mesh_.positions.push_back(static_cast<float>(position[static_cast<int>(k)]));
        mesh_.skin_indices.push_back((v / 300 + k) % kBones);
        mesh_.skin_weights.push_back(k < used ? 1.0F / static_cast<float>(used) : 0);
        offsets_.push_back(v % 7 == 0 ? static_cast<float>(random_.between(-1, 1)) : 0);
      }
      mesh_.faces.push_back(v);
    }
  }

  AnimatedMesh prepared() { return {mesh_, kBones, {MorphTarget::from_dense(offsets_, {})}}; }

  /// Poses `animated`, and returns the vertices as a plain loop gives them.
  std::vector<Vec3> pose(AnimatedMesh& animated, double morph) {
    std::vector<Affine> matrices(2 + 2 * kBones);
    std::vector<double> state(animated.state_size(), morph);
    for (size_t i = 0; i < matrices.size(); ++i) {
      matrices[i] = compose({random_.vector(0.2), random_.rotation()});
      Eigen::Matrix4d::Map(&state[i * 16]).topRows<3>() = matrices[i].matrix();
    }
    animated.move_to(state);
    std::vector<Vec3> vertices(kVertices, Vec3::Zero());
    for (size_t i = 0; i < kVertices * 3; ++i) {
      const size_t first = i / 3 * 3;
      const size_t bone = 2 + 2 * size_t{mesh_.skin_indices[i]};
      const Vec3 rest = load_vec3(&mesh_.positions[first]) + morph * load_vec3(&offsets_[first]);
      vertices[i / 3] += matrices[0] *
                         (matrices[bone] * (matrices[bone + 1] * (matrices[1] * rest))) *
                         mesh_.skin_weights[i];
    }
    return vertices;
  }

  Random random_{3};

 private:
  SkinnedMesh mesh_;
  std::vector<float> offsets_;
};

TEST_F(AnimatedMeshTest, BoundsMatchAPlainLoop) {
  AnimatedMesh animated = prepared();
  for (const double morph : {0.0, 1.0, -0.4, 0.0}) {
    const std::vector<Vec3> vertices = pose(animated, morph);
    Eigen::AlignedBox3d box;
    for (const Vec3& vertex : vertices) box.extend(vertex);
    double radius = 0;
    for (const Vec3& vertex : vertices) radius = std::max(radius, (vertex - box.center()).norm());
    EXPECT_LT((to_vec3(animated.bounds().box.min) - box.min()).norm(), 2e-6);
    EXPECT_LT((to_vec3(animated.bounds().box.max) - box.max()).norm(), 2e-6);
    EXPECT_NEAR(animated.bounds().radius, radius, 2e-6);
  }
}

TEST_F(AnimatedMeshTest, RaysFindEveryHitAndLittleElse) {
  AnimatedMesh animated = prepared();
  size_t hits = 0;
  size_t found = 0;
  for (int ray = 0; ray < 12; ++ray) {
    const std::vector<Vec3> vertices = pose(animated, ray % 2);
    const Vec3 origin = random_.vector(0.4);
    const Vec3 direction = random_.vector();
    const std::span<const uint32_t> faces = animated.cast(origin, direction);
    EXPECT_TRUE(std::ranges::is_sorted(faces));
    found += faces.size();
    for (size_t face = 0; face < kVertices / 3; ++face) {
      const auto side = [&](size_t a, size_t b) {
        return direction.dot(
                   (vertices[face * 3 + a] - origin).cross(vertices[face * 3 + b] - origin)) > 0;
      };
      if (side(0, 1) != side(1, 2) || side(1, 2) != side(2, 0)) continue;
      ++hits;
      EXPECT_EQ(std::ranges::count(faces, face), 1);
    }
  }
  EXPECT_GT(hits, 20U);
  EXPECT_LE(found, hits + 2);
}

TEST(AnimatedMesh, AnEmptyMeshHasEmptyBoundsAndNoHits) {
  AnimatedMesh animated({}, 1, {});
  EXPECT_LT(animated.bounds().radius, 0);
  EXPECT_TRUE(animated.cast(Vec3::Zero(), Vec3::UnitX()).empty());
}

}  // namespace
}  // namespace marrow
