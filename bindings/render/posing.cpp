#include "render/clip_poser.h"
#include "values.h"

namespace marrow::js {
namespace {

struct PoserResource : Resource {
  PoserResource(Bones bones, Clip clip, std::vector<int32_t> bone_of_joint)
      : poser(std::move(bones), std::move(clip), std::move(bone_of_joint)) {}

  render::ClipPoser poser;
};

/// The placement, for a performance whose `anchor` is first brought to the origin.
Affine read_standing(Value standing) {
  return read_placement(standing).matrix() * compose({-read_vec3(standing["anchor"])});
}

Address create_poser(Value bones, Value clip, Value bone_of_joint) {
  return adopt(std::make_unique<PoserResource>(read_bones(bones), read_clip(clip),
                                               read_array<int32_t>(bone_of_joint)));
}

Value pose_clip(Address address, size_t frame, Value standing) {
  return new_array(resource_at<PoserResource>(address).poser.pose(frame, read_standing(standing)));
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
