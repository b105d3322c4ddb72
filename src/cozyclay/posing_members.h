#pragma once

#include "base/ndarray.h"
#include "cozyclay/posing.h"

/// CozyClayPosing as the members of a rig archive.
namespace marrow {

/// The character's stored tables, checked, or else those that follow from its bones.
CozyClayPosing posing_of(const Character& character);

Members posing_members(const CozyClayPosing& posing);

}  // namespace marrow
