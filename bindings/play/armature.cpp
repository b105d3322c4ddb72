#include "resources.h"
#include "track_values.h"

namespace marrow::js {
namespace {

const std::shared_ptr<Armature>& armature_at(Address address) {
  return resource_at<ArmatureResource>(address).armature;
}

Address create_armature(Value nodes) {
  auto resource = std::make_unique<ArmatureResource>();
  const std::vector<float> rest_weights = read_array<float>(nodes["restWeights"]);
  resource->armature = std::make_shared<Armature>(
      Armature{Hierarchy::of(read_skeleton(nodes, "bad-rig"), rest_weights),
               std::vector<int32_t>(rest_weights.size())});
  const Value list = nodes["normalised"];
  resource->armature->normalised.resize(length_of(list));
  for (size_t i = 0; i < length_of(list); ++i) {
    const Value each = list.at(i);
    resource->armature->normalised[i] = {
        static_cast<int32_t>(number(each, "bone")), static_cast<int32_t>(number(each, "standIn")),
        read_matrices(each["parent"])[0], read_array<Quat>(each["rest"])[0],
        each["isHips"].is_true()};
  }
  return adopt(std::move(resource));
}

void add_weights(Address address, Value owners) {
  armature_at(address)->add_weights(read_array<int32_t>(owners));
}

Value find_anatomy(Address address, Value raw_target, Value node_of_bone) {
  Target target = prepare_target(read_bones(raw_target), optional_number(raw_target, "soleHeight"),
                                 read_array<int32_t>(raw_target["roles"]), false);
  hold_still(target, read_array<int32_t>(raw_target["stillBones"]));
  const Anatomy body = Anatomy::of(target, read_array<int32_t>(node_of_bone));
  armature_at(address)->anatomy = body;
  std::vector<int32_t> roles(kRoles);
  for (size_t role = 0; role < kRoles; ++role)
    roles[role] = target.humanoid.require("character").role(role);
  return new_object({{"roleBones", new_array(roles)},
                     {"spine", new_array(body.spine)},
                     {"neck", new_array(body.neck)}});
}

Address create_clip(Address address, Value source, Value facts) {
  const std::shared_ptr<Armature>& armature = armature_at(address);
  std::vector<KeyTrack> tracks = read_tracks(source);
  const Value listed = source["tracks"];
  for (size_t i = 0; i < length_of(listed); ++i) {
    if (listed.at(i)["normalised"].is_undefined()) continue;
    armature->normalised.at(count(listed.at(i), "normalised"))
        .convert(tracks[tracks.size() - length_of(listed) + i]);
  }
  auto resource = std::make_unique<ClipResource>();
  resource->clip = std::make_shared<BoundClip>(armature, tracks, number(facts, "duration"),
                                               facts["holdsDifferences"].is_true());
  resource->clip->id = count(facts, "id");
  uint32_t index = 0;
  // Each is a time, and the side of the foot that it sets down, or -1.
  for (const Vec2& marker : read_array<Vec2>(facts["cues"])) {
    resource->clip->add_cue({marker.x(), EventKind::kMarker, index++});
    if (marker.y() < 0) continue;
    resource->clip->add_cue({marker.x(), EventKind::kFootstep, static_cast<uint32_t>(marker.y())});
    resource->clip->has_marked_steps = true;
  }
  return adopt(std::move(resource));
}

Value pose_views(Address address) {
  BoundClip& clip = *resource_at<ClipResource>(address).clip;
  clip.is_whole = false;
  return new_object({{"pose", view(clip.keys.pose_values())},
                     {"driven", view(clip.keys.pose_drives())},
                     {"rowLength", clip.reference.row_length()}});
}

}  // namespace

AnimatorResource::AnimatorResource(Address armature, Value raw_palette)
    : animator(armature_at(armature)), palette{read_array<uint32_t>(raw_palette["nodes"])} {
  for (const Affine& matrix : read_matrices(raw_palette["bindInverses"]))
    palette.bind_inverses.push_back(to_simd(matrix));
  const Value list = raw_palette["detached"];
  palette.detached.resize(length_of(list));
  for (size_t i = 0; i < length_of(list); ++i) {
    const Value each = list.at(i);
    palette.detached[i] = {count(each, "first"), count(each, "count"),
                           read_matrices(each["matrix"])[0]};
  }
}

EMSCRIPTEN_BINDINGS(armature) {
  expose<create_armature>("createArmature");
  expose<add_weights>("addWeights");
  expose<find_anatomy>("findAnatomy");
  expose<create_clip>("createClip");
  expose<pose_views>("poseViews");
}

}  // namespace marrow::js
