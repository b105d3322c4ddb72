#pragma once

#include "arrays.h"
#include "play/tracks.h"

/// web/src/three/native.ts gives the shapes of these values.
namespace marrow::js {

Hierarchy read_hierarchy(Value nodes);

/// From `{tracks}` or from `{clip, nodeOfJoint}`.
std::vector<KeyTrack> read_tracks(Value source);

}  // namespace marrow::js
