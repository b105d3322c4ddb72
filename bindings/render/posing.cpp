#include "play/bone_worlds.h"
#include "values.h"

namespace marrow::js {
namespace {

/// The placement, for a performance whose `anchor` is first brought to the origin.
Affine read_standing(Value standing) {
  return read_placement(standing).matrix() * compose({-read_vec3(standing["anchor"])});
}

struct PoserResource : Resource {
  PoserResource(Value target, Value motion, Value driven, Value standing)
      : bones(read_bones(target)),
        clip(read_clip(motion)),
        bone_of_joint(read_array<int32_t>(driven)),
        worlds(bones, clip, bone_of_joint, read_standing(standing)) {}

  Bones bones;
  Clip clip;
  std::vector<int32_t> bone_of_joint;
  BoneWorlds worlds;
};

Address create_poser(Value target, Value clip, Value bone_of_joint, Value standing) {
  return adopt(std::make_unique<PoserResource>(target, clip, bone_of_joint, standing));
}

Value pose_clip(Address address, size_t frame) {
  return new_matrices(resource_at<PoserResource>(address).worlds.at(frame));
}

void stand_points(Value points, Value standing) {
  const Affine matrix = read_standing(standing);
  std::vector<float> values = read_array<float>(points);
  for (size_t i = 0; i < values.size(); i += 3) {
    store_vec3(matrix * load_vec3(&values[i]), &values[i]);
  }
  copy_into(points, view(std::span(values)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(posing) {
  expose<create_poser>("createPoser");
  expose<pose_clip>("poseClip");
  expose<stand_points>("standPoints");
}

}  // namespace marrow::js
