#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "model/skeleton.h"

namespace marrow::ik {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// The `x-` keys of a plan, joint or DOF, each with its value as JSON text.
using Extensions = std::map<std::string, std::string>;

enum class DofType : uint8_t { kHinge, kSlide };

/// Values are radians for a hinge, and the plan's units for a slide.
struct Dof {
  std::string name;  // may be empty
  DofType type = DofType::kHinge;
  Vec3 axis = Vec3::UnitZ();  // in the frame that the joint's earlier DOFs leave
  double neutral = 0;
  double lower = -kUnlimited;
  double upper = kUnlimited;
  double weight = 1;  // scales its pull towards neutral
  Extensions extensions;
};

/// Every joint is a keypoint, which its own DOFs do not move.
struct PlanJoint {
  std::string name;
  int32_t parent = kNoJoint;  // it may come later in the list
  Vec3 offset = Vec3::Zero();
  Quat rotation = Quat::Identity();
  double weight = 1;  // scales its observations
  std::vector<Dof> dofs;
  Extensions extensions;
};

/// A key of a plan's file that is not read.
struct UnknownKey {
  std::string key;
  std::string place;
  std::vector<std::string> absent;  // the keys that its object could have, and does not
};

/// A kinematic tree, as QuickIK has it. Angles follow the order of the joints and of their DOFs.
struct BodyPlan {
  bool fixed_base = false;
  std::vector<PlanJoint> joints;
  Extensions extensions;
  std::vector<UnknownKey> unknown_keys;  // of the file that it was read from

  [[nodiscard]] size_t dof_count() const;
};

/// Fails with `bad-plan` unless the plan is one sound tree. Normalises axes and rotations.
void check_and_normalise(BodyPlan& plan);

/// The joints that hang from the root, each after its parent.
std::vector<int32_t> parents_first(const BodyPlan& plan);

/// Each DOF's own name, or else its joint's with its place there: "knee-0".
std::vector<std::string> dof_names(const BodyPlan& plan);

/// Reads QuickIK's JSON into a checked plan.
BodyPlan read_body_plan(ByteView json);

std::string write_body_plan(const BodyPlan& plan);

}  // namespace marrow::ik
