#pragma once

#include "fbx/geometry.h"
#include "fbx/nodes.h"
#include "mesh/assemble.h"
#include "model/bind_pose.h"

namespace marrow::fbx {

/// Gives a mesh its weights, the strongest first. A vertex that has none follows the mesh's own
/// `node`. `skin` may be null. Returns where the bones stood when it was bound.
SkinBinding bind_mesh(const Document& document, const NodeTree& tree, const Node& node,
                      const Object* skin, std::span<const uint32_t> first_vertices,
                      SceneMesh& mesh);

/// The skeleton in the pose that its skins were bound in. The file's own lists of bind poses fill
/// in the bones that bend no skin.
Skeleton bind_pose(const Document& document, const NodeTree& tree, std::vector<SkinBinding> skins);

}  // namespace marrow::fbx
