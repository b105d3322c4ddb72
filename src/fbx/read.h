#pragma once

#include <vector>

#include "fbx/materials.h"
#include "fbx/takes.h"
#include "model/character.h"

namespace marrow::fbx {

struct Scene {
  /// Every node is a bone. It rests in the bind pose, in the file's own units, with +Y up.
  Character character;
  /// Its first bones as the file was saved.
  Skeleton saved;
  std::vector<Material> materials;
  /// A map stands in for its material's colour, except in Marrow's own files, where it is tinted.
  bool tints_maps;
  std::vector<ImageFile> images;
  std::vector<Take> takes;
  Warnings warnings;
};

/// Reads FBX 7, binary or text. The images point into `bytes`.
Scene read_scene(ByteView bytes, NameDecoder decode);

}  // namespace marrow::fbx
