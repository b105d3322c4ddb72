#include <gtest/gtest.h>

#include "ik/fly/chain_size.h"
#include "ik/fly/envelope.h"
#include "ik/fly/overlay.h"

namespace marrow::fly {
namespace {

TEST(Fly, MediansAreNumpys) {
  EXPECT_EQ(median_of_known({4, kUnknown, 1, 2, 9}), 3);
  EXPECT_EQ(median_of_known({4, 1, 2}), 2);
  EXPECT_TRUE(std::isnan(median_of_known(std::vector{kUnknown})));
}

TEST(Fly, MirroredAnchorsStillGiveARotation) {
  const std::vector<Anchor> anchors{{0, {0, 0, 0}}, {1, {2, 0, 0}}, {2, {0, 3, 0}}, {3, {0, 0, 1}}};
  const std::vector<Vec3> mirrored{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}, {0, 0, -1}};
  EXPECT_NEAR(fit_anchors(anchors, mirrored)->rotation.determinant(), 1, 1e-12);
  const std::vector<Vec3> in_line{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, unknown_point()};
  EXPECT_FALSE(fit_anchors(anchors, in_line));
}

TEST(Fly, AChainIsMeasuredWhileItPressesOnALimit) {
  const Chain chain{"tail",
                    {{.axis = Vec3::UnitY(), .lower = -0.5, .upper = 0.25, .pivot = {1, 0, 0}},
                     {.axis = Vec3::UnitY(), .lower = -1, .upper = 1, .pivot = {2, 0, 0}}},
                    {{0, {1.5, 0, 0.5}, 1}, {1, {2, 0, -0.5}, 1}, {2, {3, 0, 0}, 2}}};
  const ChainSize truth{1.4, Vec3(0.1, 0, -0.2)};
  Tracks tracks{1, 3};
  const std::vector<Affine> pose = chain_transforms(chain, std::vector{0.25, -0.6});
  for (const Marker& marker : chain.markers) {
    tracks.positions.push_back(truth.transform(chain) * (pose[marker.depth] * marker.rest));
  }
  Warnings warnings;
  const ChainSize found = measure_chain(chain, tracks, warnings);
  EXPECT_NEAR(found.scale, truth.scale, 1e-6);
  EXPECT_LT((*found.shift - *truth.shift).norm(), 1e-6);
}

TEST(Fly, TheOverlayStaysInsideItsArraysAtAnySize) {
  for (const size_t count : {0, 3, 4, 5}) {
    MeshArchive mesh{.vertex_slots = std::vector<uint32_t>(count),
                     .vertex_parts = std::vector<int32_t>(count),
                     .slots = {Slot{}}};
    for (size_t i = 0; i < count * 3; ++i) mesh.vertices.push_back(static_cast<float>(i * i));
    for (uint32_t v = 2; v < count; ++v) {
      mesh.faces.insert(mesh.faces.end(), {0, 1, v});
      mesh.face_colours.insert(mesh.face_colours.end(), 3, static_cast<uint8_t>(v));
    }
    Overlay overlay(mesh, {});
    overlay.pose({.body = Similarity{.scale = 2, .translation = Vec3::Ones()}}, true);
    ASSERT_EQ(overlay.faces().size(), mesh.faces.size());
    for (size_t c = 0; c < mesh.faces.size(); ++c) {
      EXPECT_EQ(load_vec3(&overlay.positions()[size_t{3} * overlay.faces()[c]]),
                2 * load_vec3(&mesh.vertices[size_t{3} * mesh.faces[c]]) + Vec3::Ones());
    }
  }
}

TEST(Fly, AnEnvelopeKeepsEachRunsExtremes) {
  const std::vector<double> table{1, 5, 3, kUnknown, -2, 7, 0, 6, 4, 9};
  EXPECT_EQ(envelope(table, 2, 2), (std::vector<double>{-2, 3, 0, 4, 5, 7, 6, 9}));
}

}  // namespace
}  // namespace marrow::fly
