#pragma once

#include <vector>

#include "base/bytes.h"
#include "fbx/take.h"
#include "model/character.h"
#include "model/material.h"

namespace marrow::fbx {

/// A scene in which every node is a bone of `character`.
struct Export {
  Character character;
  /// Its first bones as they stand when no take plays.
  Skeleton saved;
  /// The bones that are a skeleton, though they may bend no skin.
  std::vector<int32_t> joints;
  /// A root that only places the rest, by a turn and an even scale. It is not written.
  int32_t holder = kNoJoint;
  std::vector<Material> materials;
  std::vector<Bytes> images;  // PNG or JPEG files
  std::vector<Take> takes;
  bool is_z_up = false;
};

/// Binary FBX 7.4 in centimetres, with one root bone, and no bone scaled evenly at rest.
Bytes write_scene(const Export& scene);

}  // namespace marrow::fbx
