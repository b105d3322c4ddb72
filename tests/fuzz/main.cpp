// libFuzzer's entry points. scripts/fuzz.sh sets the variables that they read.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "fuzz.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace marrow::fuzz {
namespace {

struct FuzzTarget {
  std::string_view name;
  void (*run)(ByteView);
  Seeds (*seeds)();
  Bytes (*mutate)(ByteView, Dice&);
};

constexpr std::array<FuzzTarget, 13> kTargets{{
    {"bvh", run_bvh, bvh_seeds, mutate_text},
    {"npy", run_npy, npy_seeds, mutate_npy},
    {"npz", run_npz, npz_seeds, mutate_npz},
    {"take", run_take, take_seeds, mutate_npz},
    {"motion", run_motion, motion_seeds, mutate_npz},
    {"rig", run_rig, rig_seeds, mutate_npz},
    {"body", run_body, body_seeds, mutate_npz},
    {"plan", run_plan, plan_seeds, mutate_text},
    {"person", run_person, person_seeds, mutate_doubles},
    {"fly-mesh", run_fly_mesh, fly_mesh_seeds, mutate_npz},
    {"fbx", run_fbx, fbx_seeds, mutate_bytes},
    {"fbx-text", run_fbx, fbx_seeds, mutate_text},
    {"camera", run_camera, camera_seeds, mutate_doubles},
}};

const FuzzTarget* chosen = nullptr;

void choose_target(const char* name) {
  for (const FuzzTarget& target : kTargets) {
    if (name != nullptr && target.name == name) chosen = &target;
  }
  if (chosen != nullptr) return;
  std::fputs("Set MARROW_FUZZ_TARGET to a target that scripts/fuzz.sh names.\n", stderr);
  std::exit(2);
}

void write_seeds(const char* folder) {
  size_t index = 0;
  for (const Bytes& seed : chosen->seeds()) {
    chosen->run(seed);  // A seed that is refused reaches nothing, so its Error is not caught.
    std::ofstream(join({folder, "/seed-", index++}), std::ios::binary) << as_text(seed);
  }
}

}  // namespace

void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s.\n", promise);
  std::abort();
}

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  choose_target(std::getenv("MARROW_FUZZ_TARGET"));
  if (const char* folder = std::getenv("MARROW_FUZZ_SEEDS")) write_seeds(folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  attempt([&] { chosen->run({data, size}); });
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  Dice dice(seed);
  Bytes changed;
  // libFuzzer's own changes, which know no format, damage the container and the syntax.
  const bool is_blind = dice() % (chosen->mutate == mutate_npz ? 8 : 2) == 0;
  if (is_blind || !attempt([&] { changed = chosen->mutate({data, size}, dice); }) ||
      changed.empty() || changed.size() > max_size) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
  std::ranges::copy(changed, data);
  return changed.size();
}

}  // namespace marrow::fuzz
