#include "model/skeleton.h"
#include "arrays.h"
#include "base/rotation.h"
#include "model/kinematics.h"

namespace marrow::js {
namespace {

std::vector<int32_t> read_parents(Value array) {
  std::vector<int32_t> parents = read_array<int32_t>(array);
  check_parents(parents, "bad-argument");
  return parents;
}

void convert(Value rotations, int from, int to, Value out) {
  std::vector<double> result(length_of(out));
  convert_rotations(read_array<double>(rotations), RotationFormat(from), result,
                    RotationFormat(to));
  copy_into(out, view(std::span(result)));
}

template <auto Change>
void change_frame(Value parents, Value rotations, Value out) {
  std::vector<double> values = read_array<double>(rotations);
  Change(read_parents(parents), values, values);
  copy_into(out, view(std::span(values)));
}

void forward_kinematics(Value input, Value positions_out, Value rotations_out) {
  const std::vector<int32_t> parents = read_parents(input["parents"]);
  std::vector<Vec3> offsets = read_array<Vec3>(input["offsets"]);
  scale_bones(offsets, read_array<double>(input["boneScale"]));
  std::vector<double> rotations = read_array<double>(input["rotations"]);
  std::vector<double> positions(rotations.size() / 3);
  to_global_rotations(parents, rotations, rotations);
  place_joints(parents, offsets, rotations, read_array<double>(input["rootPositions"]), positions);
  copy_into(positions_out, view(std::span(positions)));
  if (!rotations_out.is_undefined()) copy_into(rotations_out, view(std::span(rotations)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(skeleton) {
  expose<convert>("convertRotations");
  expose<change_frame<to_global_rotations>>("toGlobalRotations");
  expose<change_frame<to_local_rotations>>("toLocalRotations");
  expose<forward_kinematics>("forwardKinematics");
  expose<wrap_degrees>("wrapDegrees");
}

}  // namespace marrow::js
