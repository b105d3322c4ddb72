#include "body/body_model.h"
#include "body/vertex_normals.h"
#include "cozyclay/take_motion.h"
#include "formats/deflate.h"
#include "support.h"

namespace marrow {
namespace {

std::vector<float> body_noise(Random& random, size_t count) {
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.between(0, 1));
  return values;
}

Bytes tiny_smpl(Bytes (*deflate)(ByteView)) {
  constexpr size_t kVertices = 5;
  Random random(1);
  std::vector<int32_t> tree = body_skeleton(BodySkeleton::kSmpl).parents;
  tree.resize(48);
  ZipWriter writer({.deflate = deflate});
  const auto add = [&](const char* name, const Shape& shape, NpyLayout layout = {}) {
    const size_t count = NdArray{kFloat32, shape, {}}.count();
    add_member(writer, name, make_array(body_noise(random, count), shape), layout);
  };
  add("v_template", {kVertices, 3});
  add("weights", {kVertices, 24});
  add("J_regressor", {24, kVertices});
  add("shapedirs", {kVertices, 3, 2}, {.big_endian = true, .fortran_order = true});
  add("posedirs", {kVertices, 3, 207});
  add_member(writer, "f", make_array(std::vector<int32_t>{0, 1, 4}, {1, 3}));
  add_member(writer, "kintree_table", make_array(tree, {2, 24}));
  return std::move(writer).finish();
}

TEST(Directions, BlendAsAPlainSumAtAwkwardSizes) {
  Random random(2);
  for (const auto [coordinates, count, rows] :
       {std::array<size_t, 3>{1, 0, 1}, {3, 1, 2}, {33, 7, 3}, {99, 10, 5}}) {
    Directions directions(coordinates, count);
    const std::vector<float> dense = body_noise(random, coordinates * count);
    for (size_t i = 0; i < dense.size(); ++i) directions.at(i / count, i % count) = dense[i];
    const size_t width = Directions::padded(coordinates);
    const std::vector<float> base = body_noise(random, width);
    const std::vector<float> weights = body_noise(random, rows * count);
    std::vector<float> out(rows * width);
    directions.blend(base, weights, rows, out);
    std::vector<float> coarse(rows * width);
    directions.quantise();
    directions.blend(base, weights, rows, coarse);
    for (size_t i = 0; i < rows * coordinates; ++i) {
      const size_t row = i / coordinates;
      const size_t at = i % coordinates;
      float sum = base[at];
      for (size_t k = 0; k < count; ++k) sum += dense[at * count + k] * weights[row * count + k];
      EXPECT_NEAR(out[row * width + at], sum, 1e-5);
      // Each term may be off by half a step of its value and half a step of its weight.
      EXPECT_NEAR(coarse[row * width + at], sum, 1e-6 + static_cast<double>(count) * 1.5 / 32767);
    }
  }
}

TEST(BodyModel, CarriesItsTemplateWithTheRoot) {
  BodyModel model(read_body_file(tiny_smpl(deflate_raw)));
  std::vector<Quat> rotations(model.block_frames() * model.joint_count(), Quat::Identity());
  model.pose(rotations, std::vector<Vec3>(model.block_frames(), model.offsets()[0] + Vec3::Ones()));
  const std::span<const float> posed = model.vertices(model.block_frames() - 1);
  for (size_t i = 0; i < posed.size(); ++i) {
    EXPECT_NEAR(posed[i], model.file().mesh.positions[i] + 1, 1e-5);
  }
  VertexNormals normals(5);
  normals.update(posed, model.file().mesh.faces);
  EXPECT_NEAR(load_vec3(&normals.values()[12]).norm(), 1, 1e-6);
  EXPECT_EQ(load_vec3(&normals.values()[9]).norm(), 0);
}

TEST(BodyFile, DamageEndsInAnErrorOrInTheSameBody) {
  Random random(3);
  for (const Bytes& sound : {tiny_smpl(nullptr), tiny_smpl(deflate_raw)}) {
    const std::vector<float> positions = read_body_file(sound).mesh.positions;
    for (size_t trial = 0; trial < 300; ++trial) {
      Bytes damaged = sound;
      // The directory, at the end, is the part that no checksum guards.
      damaged[sound.size() - 1 - random.below(trial % 2 ? 450 : sound.size())] ^= 1 << trial % 8;
      failure_of([&] { EXPECT_EQ(read_body_file(damaged).mesh.positions, positions); });
    }
    EXPECT_FAILURE(read_motion_archive(sound), "unknown-motion");
  }
}

}  // namespace
}  // namespace marrow
