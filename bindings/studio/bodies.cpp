#include "cozyclay/body_converters.h"
#include "values.h"

namespace marrow::js {
namespace {

/// A `bone_scale` of zero derives it.
Value smpl_take(Value poses, double bone_scale) {
  return new_take(
      take_from_smpl({read_array<Vec3>(poses["rootTurns"]), read_array<Vec3>(poses["bodyTurns"]),
                      read_array<Vec3>(poses["roots"]), read_array<Vec3>(poses["restJoints"])},
                     bone_scale > 0 ? std::optional(bone_scale) : std::nullopt));
}

Value soma_take(size_t frames, Value sources, Value rotations, Value positions) {
  return new_take(take_from_soma(frames, read_array<int32_t>(sources),
                                 read_array<double>(rotations), read_array<Vec3>(positions)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(studio_bodies) {
  expose<smpl_take>("takeFromSmpl");
  expose<soma_take>("takeFromSoma");
}

}  // namespace marrow::js
