#include <numeric>

#include "grad/differentiable_rig.h"
#include "grad/mesh_selection.h"
#include "mannequin/mannequin.h"
#include "support.h"

namespace marrow::grad {
namespace {

constexpr size_t kPoseValues = 3 + Pose<double>::kRotationValues;

const Character& body() {
  static const Character character = mannequin();
  return character;
}

template <class Scalar>
std::vector<Scalar> noise(Random& random, size_t count) {
  std::vector<Scalar> values(count);
  for (Scalar& value : values) value = static_cast<Scalar>(random.between(-1, 1));
  return values;
}

// The arrays are exactly as long as they must be, so the sanitizers see any lane that strays.
TEST(DifferentiableRig, GradientIsTheSlopeAtAwkwardSizes) {
  Random random(1);
  for (const size_t count : {1, 2, 3, 5, 129, 3001}) {
    std::vector<double> indices(count);
    for (double& index : indices) index = random.below(body().mesh.vertex_count());
    Character character = body();
    character.mesh = select_vertices(body().mesh, indices);
    DifferentiableRig rig(character);
    rig.set_conditions({.camera = {Affine(Eigen::Translation3d(0, 0, 6)), 5, 4, 1, 2}});
    const auto pose = noise<double>(random, kPoseValues);
    auto vertex_weights = noise<float>(random, count * 3);
    auto pixel_weights = noise<float>(random, count * 3);
    std::vector<double> gradient(kPoseValues);
    rig.backward({{pose.data(), &pose[3]}},
                 {.vertices = vertex_weights, .vertex_pixels = pixel_weights},
                 {gradient.data(), &gradient[3]});

    const double length = Eigen::VectorXd::Map(gradient.data(), kPoseValues).norm();
    const auto loss_along_gradient = [&](double step) {
      std::vector<double> moved = pose;
      for (size_t i = 0; i < kPoseValues; ++i) moved[i] += step * gradient[i] / length;
      std::vector<float> vertices(count * 3);
      std::vector<float> pixels(count * 3);
      rig.forward({{moved.data(), &moved[3]}}, {.vertices = vertices, .vertex_pixels = pixels});
      return std::inner_product(vertices.begin(), vertices.end(), vertex_weights.begin(), 0.0) +
             std::inner_product(pixels.begin(), pixels.end(), pixel_weights.begin(), 0.0);
    };
    EXPECT_NEAR((loss_along_gradient(1e-3) - loss_along_gradient(-1e-3)) / 2e-3, length,
                length * 1e-3)
        << count << " vertices";
  }
}

TEST(TrackerMesh, KeepsOnlyWhatItsFacesUse) {
  const WeldedSurface surface = weld_surface(body().mesh);
  const TrackerMesh kept = keep_faces(body().mesh, surface, std::span(surface.faces).last(3));
  EXPECT_EQ(kept.mesh.faces, (std::vector<uint32_t>{0, 1, 2}));
  EXPECT_EQ(load_vec3(&kept.mesh.positions[6]),
            load_vec3(&surface.positions[size_t{surface.faces.back()} * 3]));
  EXPECT_FAILURE(select_vertices(body().mesh, std::array{-1.0}), "vertexIndices[0] is -1");
}

}  // namespace
}  // namespace marrow::grad
