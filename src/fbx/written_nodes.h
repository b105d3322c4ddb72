#pragma once

#include <string>
#include <vector>

#include "fbx/write.h"

namespace marrow::fbx {

struct WrittenNode {
  enum Kind : uint8_t { kNull, kLimb, kMesh };

  std::string name;
  Kind kind;
  int32_t parent;
  Trs saved;
  /// The bone whose motion it takes, if any.
  int32_t bone = kNoJoint;
  /// Its world matrix when the skins were bound.
  Affine bind = Affine::Identity();
};

/// Where a part's mesh goes.
struct WrittenPart {
  int32_t node = kNoJoint;  // none for a part with no faces
  bool is_skinned = false;
  Affine from_character;  // to that node's frame
};

/// A scene's nodes as game engines want them. Even scales go into the lengths, since Unreal's
/// physics and root motion go wrong on a scaled skeleton, and skinned meshes are roots.
class WrittenNodes {
 public:
  explicit WrittenNodes(const Export& scene);

  /// A bone's transform as its node's.
  [[nodiscard]] Trs local(size_t bone, const Trs& own) const;

  std::vector<WrittenNode> nodes;  // parents first
  std::vector<WrittenPart> parts;
  std::vector<int32_t> node_of_bone;

 private:
  void find_limbs();
  void add_bones();
  void add_part(const MeshPart& part);
  [[nodiscard]] Trs saved(size_t bone) const;
  [[nodiscard]] bool is_top(size_t bone) const;
  [[nodiscard]] std::string unused(std::string name) const;

  const Export& scene_;
  const Character& character_;
  Skeleton rest_;
  Trs to_file_;  // from metres, with +Y up
  std::vector<double> own_scales_;
  std::vector<double> lengths_;  // centimetres in one unit of each bone's frame
  std::vector<bool> is_limb_;
  std::vector<bool> has_children_;
  std::vector<Affine> saved_worlds_;
};

}  // namespace marrow::fbx
