#pragma once

#include <span>
#include <vector>

#include "model/skeleton.h"

namespace marrow {

/// The joints that a mesh is bound to.
struct SkinBinding {
  std::vector<int32_t> joints;
  std::vector<Affine> bind_inverses;  // from the space that it was bound in to each joint's frame
  int32_t mesh_parent = kNoJoint;     // the joint that the mesh's node hangs from
  Affine mesh_local = Affine::Identity();
  /// glTF's exporters fill in the identity for a joint that moves no vertex.
  bool has_fillers = true;
};

/// Puts a skeleton, however it stands, in the pose that its skins were bound in. A joint that is
/// already there keeps its numbers exactly, and so does one that no skin says anything of.
///
/// Files do not say where the bind pose's space lies in the scene. It is taken to be the scene's,
/// the mesh's, that of a node above the skin, or one of `other_spaces`: whichever has the right
/// size and stands the skeleton up.
void move_to_bind_pose(Skeleton& skeleton, std::vector<SkinBinding> skins,
                       std::span<const Affine> other_spaces = {});

}  // namespace marrow
