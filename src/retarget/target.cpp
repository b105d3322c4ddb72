#include "retarget/target.h"

#include "base/rotation.h"
#include "import/analysis.h"
#include "skeleton/cskel27.h"

namespace marrow {

Target prepare_target(Skeleton skeleton, std::span<const Affine> rest_locals,
                      std::optional<double> sole_height, RoleOverrides roles) {
  Target target{.sole_height = sole_height};
  skeleton.offsets.clear();
  Pose rest;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const int32_t parent = skeleton.parents[j];
    Trs local = decompose(rest_locals[j]);
    if (local.scale.x() < 0) {
      local.rotation = multiply(local.rotation, half_turn_about_x());
      target.mirrored.push_back(static_cast<int32_t>(j));
    }
    const bool is_root = parent == kNoJoint;
    skeleton.offsets.push_back(local.translation);
    target.rest_rotations.push_back(local.rotation);
    target.rest_worlds.push_back(is_root ? rest_locals[j]
                                         : multiply(target.rest_worlds[parent], rest_locals[j]));
    rest.rotations.push_back(is_root ? local.rotation
                                     : multiply(rest.rotations[parent], local.rotation));
    rest.positions.push_back(Vec3(target.rest_worlds[j].translation()));
  }
  target.world_rotations = rest.rotations;
  const Figure figure(skeleton, rest, {rest});
  target.humanoid = detect_humanoid(figure, roles, target.warnings);
  if (target.humanoid.body)
    target.frames = measure_body(figure, *target.humanoid.body, Subject::kCharacter);
  warn_if_on_all_fours(target.frames, "character", target.warnings);
  target.skeleton = std::move(skeleton);
  return target;
}

const Target& cskel27_target() {
  static const Target kTarget = [] {
    std::vector<Affine> locals;
    for (const Vec3& offset : cskel27::skeleton().offsets) locals.push_back(compose({offset}));
    return prepare_target(cskel27::skeleton(), locals, 0, {});
  }();
  return kTarget;
}

}  // namespace marrow
