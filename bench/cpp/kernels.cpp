#include <benchmark/benchmark.h>

#include "cozyclay/take_survey.h"
#include "cozyclay/to_take.h"
#include "import/bvh_clip.h"
#include "import/clip_bvh.h"
#include "mannequin/mannequin.h"

namespace marrow {
namespace {

void parse_walk(benchmark::State& state) {
  const std::string text = write_bvh(bvh_from_clip(sample_walk()));
  for ([[maybe_unused]] auto run : state) {
    benchmark::DoNotOptimize(clip_from_bvh(parse_bvh(text), std::nullopt));
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}
BENCHMARK(parse_walk);

void convert_walk(benchmark::State& state) {
  const BvhFile file = bvh_from_clip(sample_walk());
  for ([[maybe_unused]] auto run : state) benchmark::DoNotOptimize(studio_bvh_to_take(file));
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(file.frame_count));
}
BENCHMARK(convert_walk);

void skin_mannequin(benchmark::State& state) {
  Rig rig(mannequin());
  const Take take = studio_bvh_to_take(bvh_from_clip(sample_walk())).take;
  std::vector<simd::Matrix> bones(rig.bone_count());
  rig.pose(frame_of(take, 0, Vec3::Zero()), Affine::Identity(), bones);
  std::vector<float> out(rig.skin().vertex_count() * 3);
  for ([[maybe_unused]] auto run : state) {
    rig.skin().pose(rig.palette(bones), state.range() != 0);
    rig.skin().write_positions(0, out);
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(out) / 3);
}
BENCHMARK(skin_mannequin)->ArgName("normals")->DenseRange(0, 1);

void frame_walk(benchmark::State& state) {
  Rig rig(mannequin());
  const Take take = studio_bvh_to_take(bvh_from_clip(sample_walk())).take;
  for ([[maybe_unused]] auto run : state) {
    SupportFinder finder(Mat3::Identity(), {2, 4});
    add_take(finder, rig, take, {});
    benchmark::DoNotOptimize(finder);
  }
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(take.frames));
}
BENCHMARK(frame_walk);

}  // namespace
}  // namespace marrow
