#include "camera/boxes.h"
#include "camera/framing.h"
#include "mesh/rigid_runs.h"
#include "support.h"

namespace marrow {
namespace {

constexpr size_t kTestBones = 7;

/// Mixes repeated vertices, rigid ones, unused slots and weights that do not total one.
SkinnedMesh mixed_mesh(Random& random, size_t vertices, size_t influences) {
  SkinnedMesh mesh{.influences = influences};
  for (size_t v = 0; v < vertices; ++v) {
    Random own(random.below(vertices));
    for (int axis = 0; axis < 3; ++axis) {
      mesh.positions.push_back(own.between(-1, 1));
      mesh.normals.push_back(own.between(-1, 1));
    }
    const bool rigid = own.below(3) == 0;
    for (size_t k = 0; k < influences; ++k) {
      const double blended = own.below(4) == 0 ? 0 : own.between(0, 2.0 / influences);
      mesh.skin_indices.push_back(own.below(kTestBones));
      mesh.skin_weights.push_back(rigid ? static_cast<double>(k == 0) : blended);
    }
  }
  return mesh;
}

struct Posed {
  std::vector<Affine> matrices;
  std::vector<simd::Matrix> palette;

  explicit Posed(Random& random) {
    for (size_t b = 0; b < kTestBones; ++b) {
      matrices.push_back(compose({random.vector(), random.rotation()}));
      palette.push_back(to_simd(matrices.back()));
    }
  }

  /// The plain reference. `w` is 1 for a position and 0 for a normal.
  [[nodiscard]] Vec3 skin(const SkinnedMesh& mesh, size_t v, const float* xyz, double w) const {
    Vec3 sum = Vec3::Zero();
    for (size_t i = v * mesh.influences; i < (v + 1) * mesh.influences; ++i) {
      const Affine& m = matrices[mesh.skin_indices[i]];
      sum += (m.linear() * load_vec3(xyz) + m.translation() * w) * mesh.skin_weights[i];
    }
    return sum;
  }
};

TEST(Skinning, MatchesThePlainReferenceAtAwkwardSizes) {
  Random random(6);
  for (const size_t influences : {1, 2, 3, 4, 5, 8, 11}) {
    for (const size_t vertices : {0, 1, 3, 4, 5, 127, 1030}) {
      const SkinnedMesh mesh = mixed_mesh(random, vertices, influences);
      const Posed posed(random);
      Skin skin(mesh, kTestBones);
      std::vector<float> positions(vertices * 3);
      std::vector<float> normals(vertices * 3);
      skin.pose(posed.palette, true);
      skin.write_positions(0, positions);
      skin.write_normals(0, normals);
      for (size_t v = 0; v < vertices; ++v) {
        const Vec3 position = posed.skin(mesh, v, &mesh.positions[v * 3], 1);
        const Vec3 normal = posed.skin(mesh, v, &mesh.normals[v * 3], 0).normalized();
        ASSERT_LT((load_vec3(&positions[v * 3]) - position).norm(), 2e-6);
        ASSERT_LT((load_vec3(&normals[v * 3]) - normal).norm(), 1e-4);
      }
    }
  }
}

TEST(Skinning, RigidRunsMatchThePlainReferenceWhereverTheOutputIsCut) {
  Random random(9);
  SkinnedMesh mesh = mixed_mesh(random, 1200, 4);
  // Runs that touch one another and both ends, and one that is too short to count.
  const std::array<std::array<size_t, 2>, 5> runs{
      {{0, 45}, {45, 180}, {300, 310}, {500, 534}, {1101, 1200}}};
  for (size_t r = 0; r < runs.size(); ++r) {
    for (size_t i = runs[r][0] * 4; i < runs[r][1] * 4; ++i) {
      mesh.skin_indices[i] = r;
      mesh.skin_weights[i] = static_cast<float>(i % 4 == 0);
    }
  }
  Skin skin(mesh, kTestBones);
  RigidRuns rigid(skin);
  ASSERT_EQ(rigid.size(), 4);
  for (const size_t piece : {1, 3, 7, 45, 128, 1200}) {
    const Posed posed(random);
    rigid.pose(posed.palette);
    for (size_t first = 0; first < 1200; first += piece) {
      std::vector<float> out(std::min(piece, 1200 - first) * 3);
      rigid.write_positions(first, out);
      for (size_t i = 0; i < out.size() / 3; ++i) {
        const Vec3 position = posed.skin(mesh, first + i, &mesh.positions[(first + i) * 3], 1);
        ASSERT_LT((load_vec3(&out[i * 3]) - position).norm(), 2e-6);
      }
    }
  }
}

TEST(Skinning, WeldsRepeatedVertices) {
  Random random(7);
  const Skin skin(mixed_mesh(random, 1000, 4), kTestBones);
  EXPECT_EQ(skin.vertex_count(), 1000U);
  EXPECT_LT(skin.point_count(), 700U);
}

TEST(Skinning, PrunedReductionsEqualBruteForce) {
  Random random(8);
  const SkinnedMesh mesh = mixed_mesh(random, 3000, 3);
  Skin skin(mesh, kTestBones);
  std::vector<float> positions(mesh.positions.size());
  for (int trial = 0; trial < 12; ++trial) {
    const Posed posed(random);
    const Vec3 corner = random.vector(3);
    const Box box(corner, corner + Vec3::Constant(1));
    SupportFinder every(random.rotation().toRotationMatrix(), {2, 3});
    SupportFinder pruned = every;
    BoxContact expected;
    skin.pose(posed.palette, false);
    skin.write_positions(0, positions);
    for (size_t v = 0; v < mesh.vertex_count(); ++v) {
      every.add(load_vec3(&positions[v * 3]));
      expected.add(signed_distance(box, load_vec3(&positions[v * 3])), v);
    }
    pruned.add(skin, posed.palette);
    const BoxContact contact = box_contact(box, skin, posed.palette);
    EXPECT_LT((pruned.support() - every.support()).norm(), 1e-12);
    EXPECT_EQ(contact.min_signed_distance, expected.min_signed_distance);
    EXPECT_EQ(contact.closest_index, expected.closest_index);
    EXPECT_EQ(contact.inside_count, expected.inside_count);
  }
}

TEST(Skinning, RefusesBadIndicesAndWeights) {
  Random random(9);
  SkinnedMesh mesh = mixed_mesh(random, 5, 2);
  mesh.skin_weights[7] = -1;
  EXPECT_FAILURE(Skin(mesh, kTestBones), "bad-skin-weights: vertex 3");
  mesh.skin_indices[4] = kTestBones;
  EXPECT_FAILURE(Skin(mesh, kTestBones), "bad-rig: the skin index of vertex 2");
}

}  // namespace
}  // namespace marrow
