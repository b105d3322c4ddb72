#pragma once

#include <array>
#include <span>
#include <vector>

#include "fbx/conventions.h"
#include "fbx/document.h"
#include "model/skeleton.h"

namespace marrow::fbx {

/// The properties that make up a node's transform. Any of them may be animated.
enum Term : uint8_t {
  kTranslation,
  kRotation,
  kScaling,
  kRotationOffset,
  kRotationPivot,
  kPreRotation,
  kPostRotation,
  kScalingOffset,
  kScalingPivot,
  kTerms,
};
constexpr std::array<std::string_view, kTerms> kTermNames{
    "Lcl Translation", "Lcl Rotation", "Lcl Scaling",   "RotationOffset", "RotationPivot",
    "PreRotation",     "PostRotation", "ScalingOffset", "ScalingPivot"};
using Terms = std::array<Vec3, kTerms>;

struct Node {
  const Object* model;
  int32_t parent;  // among the nodes
  int32_t joint;   // in the skeleton
  /// The joint before its own undoes its parent's uneven scale, which one TRS could not.
  bool has_helper;
  Inherit inherit;
  bool is_rotation_active;
  EulerOrder order;
  Terms saved;

  /// Its pivots and offsets as one transform, before inheritance.
  [[nodiscard]] Trs transform(const Terms& terms) const;
  /// Moves its mesh, and not its children.
  [[nodiscard]] Affine geometry_transform() const;
};

/// A file's models, parents first, as a skeleton whose transforms compose as plain matrices. Its
/// roots are turned to +Y up, and it keeps the file's units. Cameras and lights are left out
/// unless something hangs from them.
class NodeTree {
 public:
  explicit NodeTree(const Document& document);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  /// Or null.
  [[nodiscard]] const Node* find(const Object* model) const;
  /// As the file was saved, which may be in any pose.
  [[nodiscard]] const Skeleton& saved() const { return saved_; }

  /// From each node's `transform` to each joint's.
  void inherit(std::span<const Trs> transforms, std::span<Trs> locals) const;

 private:
  void add(const Document& document, const Object& model, int32_t parent);

  /// What a node's scale comes to after inheritance, and the part of that from above.
  template <class T>
  struct Scales {
    T whole;
    T inherited;
  };

  Mat3 axes_;
  std::vector<Node> nodes_;
  std::vector<int32_t> node_of_object_;
  std::vector<Scales<bool>> is_uneven_;
  std::vector<bool> is_divisor_;
  Skeleton saved_;
};

}  // namespace marrow::fbx
