#pragma once

#include "base/ndarray.h"
#include "cozyclay/posing.h"

/// StudioPosing as the members of a rig archive.
namespace marrow {

/// The character's stored tables, checked, or else those that follow from its bones.
StudioPosing posing_of(const Character& character);

Members posing_members(const StudioPosing& posing);

}  // namespace marrow
