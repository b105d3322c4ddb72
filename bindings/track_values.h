#pragma once

#include "play/tracks.h"
#include "values.h"

namespace marrow::js {

/// From a `TrackSource`, which web/src/core/tracks.ts describes.
std::vector<KeyTrack> read_tracks(Value source);

/// `{nodes, fit}`, for a clip and a skeleton that may have `aliases` and `isBone`.
Value match_clip(Value clip, Value target);

}  // namespace marrow::js
