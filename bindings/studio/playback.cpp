#include <cfloat>

#include "base/statistics.h"
#include "core/frame_input.h"
#include "cozyclay/rig.h"
#include "cozyclay/root_capture.h"
#include "values.h"

namespace marrow::js {
namespace {

/// JavaScript keeps each rig's posing as bytes and copies them here before a call, so that wasm
/// holds nothing for a rig. web/src/cozyclay/playback.ts has the same layout.
struct Stage {
  BoneMoves moves;
  CozyClayPosing posing;
};
static_assert(sizeof(BoneMove) == 8 * sizeof(double));

Stage& stage() {
  static auto* shared = new Stage;
  return *shared;
}

Value stage_view() { return view(as_byte_view(std::span(&stage(), 1))); }

Value derive(Value nodes) {
  const Bones bones = read_bones(nodes);
  check_bones(bones);
  const CozyClayPosing posing = derive_posing(bones);
  const Value joints = new_list();
  for (const PosedJoint& joint : posing.joints) {
    joints.push(new_object({{"bone", joint.bone}, {"offset", new_vec3(joint.offset)}}));
  }
  const Value leaves = new_list();
  for (const StretchedLeaf& leaf : posing.leaves()) leaves.push(new_number(leaf.bone));
  return new_object({{"bytes", new_array(as_byte_view(std::span(&posing, 1)))},
                     {"scale", posing.scale},
                     {"joints", joints},
                     {"leaves", leaves},
                     {"warnings", new_warnings(posing_warnings(posing))}});
}

/// False, with nothing posed, when a rotation is not finite.
bool pose_staged() {
  const FrameInput& input = FrameInput::shared();
  const std::span<const float> rotations = input.rot_mats;
  if (first_beyond(rotations, FLT_MAX) < rotations.size()) return false;
  pose_bones(stage().posing, input.frame(), stage().moves);
  return true;
}

Value staged_root(Value rig_and_hips) {
  const std::vector<Affine> matrices = read_matrices(rig_and_hips);
  return new_vec3(root_of_pose(stage().posing, matrices[0], matrices[1]));
}

}  // namespace

EMSCRIPTEN_BINDINGS(studio_playback) {
  expose<stage_view>("stage");
  expose<derive>("derivePosing");
  expose<pose_staged>("poseStaged");
  expose<staged_root>("stagedRoot");
}

}  // namespace marrow::js
