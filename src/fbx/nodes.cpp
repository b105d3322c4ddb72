#include "fbx/nodes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.h"
#include "fbx/curve.h"

namespace marrow::fbx {
namespace {

// Exporters' rounding leaves even scales this far apart, as a share of their size.
constexpr double kEvenScale = 1e-4;
// A child that undoes its parent's scale divides by it.
constexpr double kLeastDivisor = 1e-6;

bool is_uneven(const Vec3& scale) {
  return scale.maxCoeff() - scale.minCoeff() > kEvenScale * scale.cwiseAbs().maxCoeff();
}

Vec3 as_divisor(Vec3 scale) {
  for (double& factor : scale)
    factor = std::copysign(std::max(std::abs(factor), kLeastDivisor), factor);
  return scale;
}

/// As it is saved, or at any key of any take.
bool is_ever_uneven(const Document& document, const Node& node) {
  for (const auto& [source, property] : node.model->sources) {
    if (source->type != "AnimationCurveNode" || property != kTermNames[kScaling]) continue;
    const CurveNode scale(document, *source, node.saved[kScaling]);
    if (is_uneven(scale.at(0))) return true;
    for (const Curve& curve : scale.curves()) {
      if (std::ranges::any_of(curve.times(), [&](double t) { return is_uneven(scale.at(t)); }))
        return true;
    }
  }
  return is_uneven(node.saved[kScaling]);
}

Inherit inherit_of(const Object& model) {
  const double kind = model.properties.number("InheritType", 1);
  return kind == 0 ? Inherit::kPerAxis : kind == 2 ? Inherit::kCompensated : Inherit::kMatrix;
}

/// Other connections between models, such as a camera's to its target, go to a property.
const Object* parent_of(const Object& model) {
  for (const auto& [target, property] : model.targets) {
    if (target->type == "Model" && property.empty()) return target;
  }
  return nullptr;
}

bool bends_skin(const Object& model) {
  return std::ranges::any_of(model.targets,
                             [](const Connection& to) { return to.object->subtype == "Cluster"; });
}

bool is_left_out(const Object& model) {
  return (model.subtype == "Camera" || model.subtype == "Light") &&
         model.sources_of("Model").empty() && !bends_skin(model);
}

/// In a skeleton that Marrow wrote, each end site is a node.
bool is_end_site(const Object& model, const Object& parent) {
  return model.name == join({parent.name, "_end"}) && model.sources_of("Model").empty() &&
         model.sources_of("Geometry").empty();
}

}  // namespace

Trs Node::transform(const Terms& terms) const {
  Quat rotation = from_euler(terms[kRotation], order);
  if (is_rotation_active) {
    rotation = from_euler(terms[kPreRotation], kRotationOrders[0]) * rotation *
               from_euler(terms[kPostRotation], kRotationOrders[0]).conjugate();
  }
  // T Roff Rp R Rp⁻¹ Soff Sp S Sp⁻¹, multiplied out.
  const Vec3 scaled_origin = terms[kScalingOffset] + terms[kScalingPivot] -
                             terms[kScaling].cwiseProduct(terms[kScalingPivot]);
  return {terms[kTranslation] + terms[kRotationOffset] + terms[kRotationPivot] +
              rotation * (scaled_origin - terms[kRotationPivot]),
          rotation, terms[kScaling]};
}

Affine Node::geometry_transform() const {
  const Properties& own = model->properties;
  return compose({own.vector("GeometricTranslation", Vec3::Zero()),
                  from_euler(own.vector("GeometricRotation", Vec3::Zero()), kRotationOrders[0]),
                  own.vector("GeometricScaling", Vec3::Ones())});
}

NodeTree::NodeTree(const Document& document)
    : axes_(document.axes()), node_of_object_(document.objects().size(), kNoJoint) {
  std::vector<const Object*> parents(document.objects().size());
  std::vector<const Object*> pending;
  std::vector<const Object*> meshes;
  for (const Object& object : document.objects()) {
    if (object.type != "Model" || is_left_out(object)) continue;
    parents[object.index] = parent_of(object);
    if (parents[object.index] != nullptr) continue;
    (object.subtype == "Mesh" ? meshes : pending).push_back(&object);
  }
  const bool has_end_sites = document.creator() == kCreator && meshes.empty();
  // Depth first, with the skeleton before the meshes beside it.
  pending.insert(pending.end(), meshes.begin(), meshes.end());
  std::ranges::reverse(pending);
  while (!pending.empty()) {
    const Object& model = *pending.back();
    pending.pop_back();
    if (find(&model) != nullptr) continue;
    const Object* parent = parents[model.index];
    if (parent != nullptr && has_end_sites && is_end_site(model, *parent)) {
      const Vec3 offset = model.properties.vector(kTermNames[kTranslation], Vec3::Zero());
      saved_.end_sites.push_back({find(parent)->joint, offset});
      parents[model.index] = nullptr;
      continue;
    }
    add(document, model, parent == nullptr ? kNoJoint : node_of_object_[parent->index]);
    for (auto child = model.sources.rbegin(); child != model.sources.rend(); ++child) {
      if (parents[child->object->index] == &model) pending.push_back(child->object);
    }
  }
  for (const Object& object : document.objects()) {
    if (parents[object.index] != nullptr && find(&object) == nullptr)
      malformed({"the parents of ", quote(object.name), " form a loop."});
  }
  if (nodes_.empty()) fail("bad-rig", {"this FBX has no bones and no meshes."});

  std::vector<Trs> transforms;
  transforms.reserve(nodes_.size());
  for (const Node& node : nodes_) transforms.push_back(node.transform(node.saved));
  std::vector<Trs> locals(saved_.size());
  inherit(transforms, locals);
  for (size_t joint = 0; joint < locals.size(); ++joint) saved_.set_rest(joint, locals[joint]);
  check_and_normalise(saved_, "fbx-malformed");
}

void NodeTree::add(const Document& document, const Object& model, int32_t parent) {
  const Properties& own = model.properties;
  const double order = own.number("RotationOrder", 0);
  Node node{.model = &model,
            .parent = parent,
            .inherit = parent == kNoJoint ? Inherit::kMatrix : inherit_of(model),
            .is_rotation_active = own.number("RotationActive", 1) != 0};
  const bool has_order = node.is_rotation_active && order >= 0 && order < kRotationOrders.size();
  node.order = kRotationOrders[has_order ? static_cast<size_t>(order) : 0];
  for (size_t term = 0; term < kTerms; ++term)
    node.saved[term] = own.vector(kTermNames[term], Vec3::Constant(term == kScaling ? 1 : 0));

  Scales<bool> uneven{};
  if (node.inherit != Inherit::kMatrix) {
    const Scales<bool>& above = is_uneven_[parent];
    node.has_helper = above.whole;
    uneven.inherited = node.inherit == Inherit::kPerAxis ? above.whole : above.inherited;
    if (node.has_helper || node.inherit == Inherit::kCompensated) is_divisor_[parent] = true;
  }
  const auto reads_scale = [](const Object* child) {
    return inherit_of(*child) != Inherit::kMatrix;
  };
  uneven.whole = uneven.inherited || (std::ranges::any_of(model.sources_of("Model"), reads_scale) &&
                                      is_ever_uneven(document, node));

  std::string name = document.name_of(model);
  if (name.empty()) name = join({"node ", nodes_.size()});
  int32_t above = parent == kNoJoint ? kNoJoint : nodes_[parent].joint;
  for (const std::string& each : {name + "_unscaled", name}) {
    if (each != name && !node.has_helper) continue;
    saved_.names.push_back(each);
    saved_.parents.push_back(std::exchange(above, static_cast<int32_t>(saved_.size())));
  }
  check_limit(saved_.size(), limits::kJoints, "its node count");
  node.joint = above;
  node_of_object_[model.index] = static_cast<int32_t>(nodes_.size());
  nodes_.push_back(node);
  is_uneven_.push_back(uneven);
  is_divisor_.push_back(false);
}

const Node* NodeTree::find(const Object* model) const {
  const int32_t node = model == nullptr ? kNoJoint : node_of_object_[model->index];
  return node == kNoJoint ? nullptr : &nodes_[node];
}

void NodeTree::inherit(std::span<const Trs> transforms, std::span<Trs> locals) const {
  // A mirror is a change of sign, which passes through every transform, and a turn.
  const double sign = axes_.determinant();
  const Quat turn(Mat3(axes_ * sign));
  std::vector<Scales<Vec3>> scales(nodes_.size());
  for (size_t n = 0; n < nodes_.size(); ++n) {
    const Node& node = nodes_[n];
    Trs local = transforms[n];
    if (is_divisor_[n]) local.scale = as_divisor(local.scale);
    scales[n] = {local.scale, Vec3::Ones()};
    if (node.parent == kNoJoint) {
      local = {axes_ * local.translation, turn * local.rotation, local.scale * sign};
    } else if (node.inherit != Inherit::kMatrix) {
      const Scales<Vec3>& above = scales[node.parent];
      scales[n].inherited = node.inherit == Inherit::kPerAxis ? above.whole : above.inherited;
      scales[n].whole = local.scale.cwiseProduct(scales[n].inherited);
      if (node.has_helper) {
        locals[node.joint - 1] = {local.translation, Quat::Identity(), above.whole.cwiseInverse()};
        local = {Vec3::Zero(), local.rotation, scales[n].whole};
      } else if (node.inherit == Inherit::kCompensated) {
        local.scale = local.scale.cwiseQuotient(as_divisor(transforms[node.parent].scale));
      }
    }
    locals[node.joint] = local;
  }
}

}  // namespace marrow::fbx
