#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "formats/png.h"
#include "render/renderer.h"
#include "render/truth.h"

namespace marrow::render {
namespace {

TEST(Samples, ASharedEdgeGivesEachSampleToOneFace) {
  std::mt19937 random(3);
  for (const int32_t pixels : {4, 200}) {
    // On the sample grid, so that many samples fall exactly on the edge.
    const auto on_grid = [&] { return static_cast<int32_t>(random() % (pixels * 8)) * 32; };
    for (int trial = 0; trial < 20; ++trial) {
      const int32_t end = pixels * kSubpixels;
      const Corner middle{std::max(32, on_grid()), std::max(32, on_grid()), 1, 0};
      const std::array<Corner, 4> rim{
          {{0, 0, 1, 0}, {end, 0, 1, 0}, {end, end, 1, 0}, {0, end, 1, 0}}};
      int covered = 0;
      for (size_t side = 0; side < rim.size(); ++side) {
        Samples samples;
        samples.clear({0, 0, pixels, pixels}, false);
        samples.fill(std::array{middle, rim[side], rim[(side + 1) % rim.size()]},
                     std::array{0U, 1U, 2U});
        for (int32_t at = 0; at < pixels * pixels; ++at) {
          covered += lane_count(samples.closeness(at % pixels, at / pixels) > 0);
        }
      }
      ASSERT_EQ(covered, 4 * pixels * pixels);
    }
  }
}

TEST(Renderer, EveryPictureFollowsTheMaskAtAwkwardSizesAndScales) {
  std::mt19937 random(8);
  std::normal_distribution<float> normal;
  size_t covered = 0;
  for (const float scale : {0.0F, 1e-20F, 0.01F, 1.0F, 30.0F, 1e9F, 1e37F}) {
    std::vector<float> positions(90);
    std::ranges::generate(positions, [&] { return normal(random) * scale; });
    positions[4] = std::numeric_limits<float>::quiet_NaN();
    std::vector<uint32_t> faces(30);
    std::iota(faces.begin(), faces.end(), 0);
    Finish finish{.uvs = {positions.begin() + 5, positions.begin() + 65},
                  .materials = {{.image = 0, .has_map_alpha = true, .cutoff = 0.5F}},
                  .images = {encode_png({3, 1, 4}, Bytes{1, 2, 3, 255, 4, 5, 6, 255, 7, 8, 9, 0})}};
    Renderer renderer(std::make_shared<Subject>(Surface(positions, {}, faces),
                                                std::vector<uint8_t>(30, 255), std::move(finish)),
                      {{true, SceneBox{1, 0, 30, Vec3::Ones()}},
                       std::make_shared<Texture>(Image{{3, 2, 4}, Bytes(24, 9)}),
                       {1, 2, 3},
                       Lights()});
    for (const auto& [width, height] : {std::pair{1, 1}, {3, 7}, {65, 18}}) {
      const Affine view = world_to_camera(Mat3::Identity(), Vec3(0, 1, 2), ViewAxes::kOpenCv);
      renderer.look_through({{view, 20, 20, width / 2.0, height / 2.0}, width, height, 0.1});
      const size_t pixels = renderer.view().pixel_count();
      std::vector<uint8_t> mask(pixels), parts(pixels), colour(pixels * 3);
      std::vector<float> depth(pixels);
      draw_mask(renderer.shot(Detail::kCoverage), mask);
      draw_parts(renderer.shot(Detail::kFaces), parts);
      draw_depth(renderer.shot(Detail::kFaces), depth);
      draw_normals(renderer.shot(Detail::kNormals), colour);
      renderer.draw(Colouring::kClay, colour);
      renderer.draw(Colouring::kMaterials, colour);
      const std::vector<uint32_t> runs = mask_runs(renderer.shot(Detail::kFaces), 0, 0);
      EXPECT_EQ(std::reduce(runs.begin(), runs.end()), pixels);
      EXPECT_EQ(parts, mask);
      EXPECT_GT(encode_png({size_t(width), size_t(height), 3}, colour).size(), 57U);
      covered += std::ranges::count(mask, 255);
    }
  }
  EXPECT_GT(covered, 500U);
}

}  // namespace
}  // namespace marrow::render
