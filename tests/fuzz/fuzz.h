#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"

/// A target reads bytes and uses what it read. It may fail with an Error; any other exception, a
/// sanitizer's report or a broken `require` is a finding.
namespace marrow::fuzz {

void run_bvh(ByteView input);
void run_npy(ByteView input);
void run_npz(ByteView input);
void run_take(ByteView input);
void run_motion(ByteView input);
void run_rig(ByteView input);
void run_body(ByteView input);
void run_plan(ByteView input);
void run_person(ByteView input);
void run_fly_mesh(ByteView input);
void run_fbx(ByteView input);
void run_camera(ByteView input);

/// Small sound files, from the library's own writers.
using Seeds = std::vector<Bytes>;
Seeds bvh_seeds();
Seeds npy_seeds();
Seeds npz_seeds();
Seeds take_seeds();
Seeds motion_seeds();
Seeds rig_seeds();
Seeds body_seeds();
Seeds plan_seeds();
Seeds person_seeds();
Seeds fly_mesh_seeds();
Seeds fbx_seeds();
Seeds camera_seeds();

/// Each makes one change that keeps most of its format sound, or fails with an Error.
using Dice = std::minstd_rand;
Bytes mutate_text(ByteView input, Dice& dice);
Bytes mutate_doubles(ByteView input, Dice& dice);
/// In place, so that a binary format's offsets still hold.
Bytes mutate_bytes(ByteView input, Dice& dice);
Bytes mutate_npy(ByteView input, Dice& dice);
/// Changes members and zips them again, so that they pass their CRC checks.
Bytes mutate_npz(ByteView input, Dice& dice);

void require(bool holds, const char* promise);

/// Whether `step` ran without being refused.
template <class Step>
bool attempt(Step step) {
  try {
    step();
    return true;
  } catch (const Error& error) {
    require(*error.code() != '\0' && *error.what() != '\0', "a refusal has a code and a message");
    return false;
  }
}

/// Over numbers, or over vectors or quaternions of doubles.
template <class Items>
bool all_finite(const Items& items) {
  using Item = Items::value_type;
  using Number = std::conditional_t<std::is_same_v<Item, float>, float, double>;
  const std::span numbers(reinterpret_cast<const Number*>(items.data()),
                          std::span(items).size_bytes() / sizeof(Number));
  return std::ranges::all_of(numbers, [](Number number) { return std::isfinite(number); });
}

inline Bytes copy_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

}  // namespace marrow::fuzz
