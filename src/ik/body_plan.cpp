#include "ik/body_plan.h"

#include <set>
#include <utility>

#include "base/error.h"
#include "base/limits.h"

namespace marrow::ik {
namespace {

// Shorter than this, an axis or a quaternion is rounding error and has no direction.
constexpr double kMinNorm = 1e-12;

void require(bool sound, const PlanJoint& joint, const char* complaint) {
  if (!sound) fail("bad-plan", {"the body plan's joint ", quote(joint.name), " ", complaint, "."});
}

bool is_moderate(double value) { return std::abs(value) <= limits::kMagnitude; }
bool is_direction(double norm) { return norm > kMinNorm && is_moderate(norm); }
bool is_weight(double value) { return value >= 0 && is_moderate(value); }

/// What is of unit length to rounding stays as it is, so a plan survives being saved and read.
template <class Vector>
void make_unit(Vector& vector) {
  if (std::abs(vector.squaredNorm() - 1) > 1e-14) vector.normalize();
}

void check_joint(PlanJoint& joint) {
  require(is_moderate(joint.offset.norm()), joint, "has an offset_pos that is too large");
  require(is_direction(joint.rotation.norm()), joint,
          "has an offset_quat that is no rotation. For none, give [1, 0, 0, 0]");
  require(is_weight(joint.weight), joint, "has a weight_scaler that is negative or too large");
  make_unit(joint.rotation);
  for (Dof& dof : joint.dofs) {
    require(is_direction(dof.axis.norm()), joint, "has a DOF whose axis is zero or too large");
    require(is_moderate(dof.neutral), joint, "has a DOF whose neutral is too large");
    require(dof.lower <= dof.upper, joint, "has a DOF whose limits are not [lowest, highest]");
    require(dof.lower <= limits::kMagnitude && dof.upper >= -limits::kMagnitude, joint,
            "has a DOF whose limits allow only values that are too large");
    require(is_weight(dof.weight), joint, "has a DOF whose weight_scaler is negative or too large");
    make_unit(dof.axis);
  }
}

void check_tree(const BodyPlan& plan) {
  const PlanJoint* root = nullptr;
  for (const PlanJoint& joint : plan.joints) {
    require(joint.parent >= kNoJoint && std::cmp_less(joint.parent, plan.joints.size()), joint,
            "has a parent that is no joint");
    if (joint.parent != kNoJoint) continue;
    require(root == nullptr, joint, "is a second root. Only one joint's parent may be null");
    root = &joint;
  }
  if (root == nullptr) {
    fail("bad-plan", {"the body plan has no root. One joint's parent must be null."});
  }
  std::vector<bool> reached(plan.joints.size());
  for (const int32_t joint : parents_first(plan)) reached[joint] = true;
  for (size_t j = 0; j < reached.size(); ++j) {
    require(reached[j], plan.joints[j], "does not hang from the root: its parents form a cycle");
  }
}

}  // namespace

size_t BodyPlan::dof_count() const {
  size_t count = 0;
  for (const PlanJoint& joint : joints) count += joint.dofs.size();
  return count;
}

void check_and_normalise(BodyPlan& plan) {
  check_limit(plan.joints.size(), limits::kJoints, "the body plan's joint count");
  check_limit(plan.dof_count(), limits::kDegreesOfFreedom, "the body plan's DOF count");
  std::set<std::string_view> names;
  for (PlanJoint& joint : plan.joints) {
    require(!joint.name.empty(), joint, "has no name");
    require(names.insert(joint.name).second, joint, "appears twice. Names must be unique");
    check_joint(joint);
  }
  check_tree(plan);
}

std::vector<int32_t> parents_first(const BodyPlan& plan) {
  std::vector<std::vector<int32_t>> children(plan.joints.size());
  std::vector<int32_t> order;
  for (int32_t j = 0; j < std::ssize(plan.joints); ++j) {
    const int32_t parent = plan.joints[j].parent;
    (parent == kNoJoint ? order : children[parent]).push_back(j);
  }
  for (size_t i = 0; i < order.size(); ++i) {
    const std::vector<int32_t>& next = children[order[i]];
    order.insert(order.end(), next.begin(), next.end());
  }
  return order;
}

}  // namespace marrow::ik
