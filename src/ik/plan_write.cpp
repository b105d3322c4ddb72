#include "base/error.h"
#include "ik/body_plan.h"
#include "ik/json.h"

namespace marrow::ik {
namespace {

// JSON has no infinity, and QuickIK reads floats.
constexpr double kOpenLimit = std::numeric_limits<float>::max();

std::string member(std::string_view key, std::string_view value) {
  return join({", ", json_text(key), ": ", value});
}

std::string number_list(std::initializer_list<double> numbers) {
  return json_text(std::vector(numbers));
}

std::string optional_members(double weight, const Extensions& extensions) {
  std::string text = weight == 1 ? "" : member("weight_scaler", json_text(weight));
  for (const auto& [key, value] : extensions) text += member(key, value);
  return text;
}

std::string dof_text(const Dof& dof) {
  const bool is_limited = dof.lower > -kOpenLimit || dof.upper < kOpenLimit;
  const std::string range =
      number_list({std::max(dof.lower, -kOpenLimit), std::min(dof.upper, kOpenLimit)});
  return join({"{", dof.name.empty() ? "" : join({"\"name\": ", json_text(dof.name), ", "}),
               "\"type\": ", dof.type == DofType::kHinge ? "\"hinge\"" : "\"slide\"",
               member("axis", number_list({dof.axis.x(), dof.axis.y(), dof.axis.z()})),
               member("neutral", json_text(dof.neutral)),
               member("limits", is_limited ? range : "null"),
               optional_members(dof.weight, dof.extensions), "}"});
}

std::string joint_text(const BodyPlan& plan, const PlanJoint& joint) {
  std::string dofs;
  for (const Dof& dof : joint.dofs)
    dofs += join({dofs.empty() ? "" : ",", "\n    ", dof_text(dof)});
  const bool is_root = joint.parent == kNoJoint;
  const Vec3& offset = joint.offset;
  const Quat& turn = joint.rotation;
  return join({"{\"name\": ", json_text(joint.name),
               member("parent", is_root ? "null" : json_text(plan.joints[joint.parent].name)),
               member("offset_pos", number_list({offset.x(), offset.y(), offset.z()})),
               member("offset_quat", number_list({turn.w(), turn.x(), turn.y(), turn.z()})),
               optional_members(joint.weight, joint.extensions),
               member("dofs", join({"[", dofs, "]"})), "}"});
}

}  // namespace

std::string write_body_plan(const BodyPlan& plan) {
  std::string joints;
  for (const PlanJoint& joint : plan.joints) {
    joints += join({joints.empty() ? "" : ",", "\n  ", joint_text(plan, joint)});
  }
  return join({"{\"fixed_base\": ", plan.fixed_base ? "true" : "false",
               optional_members(1, plan.extensions), member("joints", join({"[", joints, "\n]"})),
               "}\n"});
}

}  // namespace marrow::ik
