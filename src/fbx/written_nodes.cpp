#include "fbx/written_nodes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/rotation.h"
#include "fbx/conventions.h"
#include "mesh/parts.h"

namespace marrow::fbx {
namespace {

// A float's rounding, which would otherwise show in an editor as a scale of 0.9999999.
constexpr double kPlainScale = 2e-6;
// Scenes hide parts by scaling them to almost nothing, which is no unit of length.
constexpr double kLeastUnitScale = 1e-5;
constexpr double kLooseCentimetres = 5e-4;

Affine scaling(double factor) { return compose({.scale = Vec3::Constant(factor)}); }

bool travels(const Export& scene, int32_t bone) {
  return std::ranges::any_of(scene.takes, [&](const Take& take) {
    return std::ranges::binary_search(take.clip.translated_joints, bone);
  });
}

/// Blender joins a bone that rests exactly on its parent's y axis to that parent, and then ignores
/// its translation keys. Hips straight above a root are such a bone.
void keep_loose(WrittenNode& node, const WrittenNode& parent) {
  const Vec3 offset = inverse(parent.bind) * Vec3(node.bind.translation());
  if (std::hypot(offset.x(), offset.z()) > kLooseCentimetres) return;
  node.saved.translation.x() += 2 * kLooseCentimetres;
  node.bind.translation() += parent.bind.linear().col(0) * (2 * kLooseCentimetres);
}

}  // namespace

WrittenNodes::WrittenNodes(const Export& scene)
    : scene_(scene),
      character_(scene.character),
      rest_(character_.bones.skeleton()),
      to_file_{.rotation = rotation_about(Vec3::UnitX(), scene.is_z_up ? 90 : 0),
               .scale = Vec3::Constant(1 / kMetresPerCentimetre)},
      has_children_(rest_.size()) {
  std::vector<Affine> locals;
  const double root_length = character_.root_scale / kMetresPerCentimetre;
  for (size_t bone = 0; bone < rest_.size(); ++bone) {
    const int32_t parent = rest_.parents[bone];
    const double size = std::cbrt(std::abs(rest_.rest(bone).scale.prod()));
    own_scales_.push_back(size > kLeastUnitScale ? size : 1);
    lengths_.push_back((parent == kNoJoint ? root_length : lengths_[parent]) * own_scales_[bone]);
    if (parent != kNoJoint) has_children_[parent] = true;
    locals.push_back(compose(saved(bone)));
  }
  saved_worlds_ =
      local_to_world(rest_.parents, locals, compose(to_file_) * scaling(character_.root_scale));
  find_limbs();
  add_bones();
  for (const MeshPart& part : character_.parts) add_part(part);
}

Trs WrittenNodes::saved(size_t bone) const {
  return (bone < scene_.saved.size() ? scene_.saved : rest_).rest(bone);
}

bool WrittenNodes::is_top(size_t bone) const {
  return rest_.parents[bone] == kNoJoint || rest_.parents[bone] == scene_.holder;
}

std::string WrittenNodes::unused(std::string name) const {
  while (std::ranges::find(rest_.names, name) != rest_.names.end()) name += '_';
  return name;
}

Trs WrittenNodes::local(size_t bone, const Trs& own) const {
  Trs result{own.translation * (lengths_[bone] / own_scales_[bone]), own.rotation,
             own.scale / own_scales_[bone]};
  for (double& factor : result.scale) {
    if (std::abs(factor - 1) < kPlainScale) factor = 1;
  }
  if (!is_top(bone)) return result;
  const Trs above = rest_.parents[bone] == kNoJoint ? Trs() : saved(scene_.holder);
  const Vec3 start = above.translation * (character_.root_scale / kMetresPerCentimetre);
  return {rotate(to_file_.rotation, start + rotate(above.rotation, result.translation)),
          multiply(to_file_.rotation, multiply(above.rotation, result.rotation)), result.scale};
}

/// With all that is above them, so that importers find one skeleton.
void WrittenNodes::find_limbs() {
  is_limb_ = skinning_bones(character_);
  for (const int32_t joint : scene_.joints) is_limb_[joint] = true;
  for (size_t bone = rest_.size(); bone-- > 0;) {
    if (is_limb_[bone] && !is_top(bone)) is_limb_[rest_.parents[bone]] = true;
  }
  if (scene_.holder != kNoJoint) is_limb_[scene_.holder] = false;
}

void WrittenNodes::add_bones() {
  size_t top_limbs = 0;
  for (size_t bone = 0; bone < rest_.size(); ++bone)
    top_limbs += is_top(bone) && is_limb_[bone] ? 1 : 0;
  // Unreal refuses a skeleton with several roots.
  if (top_limbs > 1) nodes.push_back({unused("Root"), WrittenNode::kLimb, kNoJoint});
  for (int32_t bone = 0; bone < std::ssize(rest_.parents); ++bone) {
    node_of_bone.push_back(bone == scene_.holder ? kNoJoint : static_cast<int32_t>(nodes.size()));
    if (bone == scene_.holder) continue;
    const int32_t top = top_limbs > 1 && is_limb_[bone] ? 0 : kNoJoint;
    nodes.push_back({rest_.names[bone], is_limb_[bone] ? WrittenNode::kLimb : WrittenNode::kNull,
                     is_top(bone) ? top : node_of_bone[rest_.parents[bone]],
                     local(bone, saved(bone)), bone,
                     compose(to_file_) * inverse(character_.bind_inverses[bone]) *
                         scaling(1 / lengths_[bone])});
    if (!is_top(bone) && is_limb_[bone] && travels(scene_, bone))
      keep_loose(nodes.back(), nodes[nodes.back().parent]);
  }
}

void WrittenNodes::add_part(const MeshPart& part) {
  WrittenPart& written = parts.emplace_back();
  if (part.face_count == 0) return;
  const int32_t own = part.bone == kNoJoint ? kNoJoint : node_of_bone[part.bone];
  written.is_skinned = own == kNoJoint || !is_rigid(character_, part);
  const bool is_free = own != kNoJoint && nodes[own].kind == WrittenNode::kNull &&
                       !(written.is_skinned && has_children_[part.bone]);
  written.node = is_free ? own : static_cast<int32_t>(nodes.size());
  if (!is_free) nodes.push_back({unused(part.name), WrittenNode::kMesh, own});
  WrittenNode& node = nodes[written.node];
  node.kind = WrittenNode::kMesh;
  if (!written.is_skinned) {
    written.from_character = scaling(lengths_[part.bone]) * character_.bind_inverses[part.bone];
    return;
  }
  // Importers disagree on what the motion of a skinned mesh's own node does, so it has none.
  const Trs place{.translation =
                      is_free ? Vec3(saved_worlds_[part.bone].translation()) : Vec3::Zero()};
  node = {node.name, WrittenNode::kMesh, kNoJoint, place, kNoJoint, compose(place)};
  written.from_character = inverse(node.bind) * compose(to_file_);
}

}  // namespace marrow::fbx
