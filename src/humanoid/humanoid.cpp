#include "humanoid/humanoid.h"

#include "base/error.h"

namespace marrow {

int32_t& Humanoid::role(size_t index) {
  if (index < 2) return index == 0 ? hips : head;
  BodySide& side = sides[(index - 2) / kSideRoles];
  const size_t part = (index - 2) % kSideRoles;
  constexpr std::array kParts{&BodySide::shoulder, &BodySide::upper_arm, &BodySide::lower_arm,
                              &BodySide::hand,     &BodySide::upper_leg, &BodySide::lower_leg,
                              &BodySide::foot,     &BodySide::toes};
  return part < kParts.size() ? side.*kParts[part] : side.fingers[part - kParts.size()];
}

std::string role_name(size_t index) {
  constexpr std::array kParts{"Shoulder", "UpperArm", "LowerArm", "Hand",  "UpperLeg",
                              "LowerLeg", "Foot",     "Toes",     "Thumb", "Index",
                              "Middle",   "Ring",     "Little"};
  constexpr std::array kSegments{"Metacarpal", "Proximal", "Intermediate", "Distal"};
  if (index < 2) return index == 0 ? "hips" : "head";
  const char* side = index - 2 < kSideRoles ? "left" : "right";
  const size_t part = (index - 2) % kSideRoles;
  if (part < 8) return join({side, kParts[part]});
  const size_t finger = (part - 8) / kFingerJoints;
  const size_t segment = (part - 8) % kFingerJoints;
  // A thumb starts one bone earlier, and has no intermediate one.
  return join(
      {side, kParts[8 + finger], kSegments[segment + (finger > 0 || segment == 2 ? 1 : 0)]});
}

size_t role_above(size_t index) {
  if (index < 2) return index == kHipsRole ? kRoles : kHipsRole;
  const size_t part = (index - 2) % kSideRoles;
  if (part == 0 || part == 4) return kHipsRole;
  const bool is_knuckle = part >= 8 && (part - 8) % kFingerJoints == 0;
  return is_knuckle ? index - part + 3 : index - 1;
}

bool is_limb_role(size_t index) {
  const size_t part = (index - 2) % kSideRoles;
  return index >= 2 && part >= 1 && part <= 6;
}

}  // namespace marrow
