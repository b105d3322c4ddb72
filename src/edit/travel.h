#pragma once

#include <string>

#include "humanoid/clip_analysis.h"

/// A body's travel is the path of its pelvis over the ground, without the sway of each step. It
/// starts and ends under the pelvis, so a loop stays a loop.
namespace marrow {

struct TakenTravel {
  std::vector<Vec3> path;  // for each frame, in the clip's own space
  double metres_per_second = 0;
};

/// Takes the travel out. Adding the path to every joint's place gives the clip as it was.
TakenTravel take_travel(Clip& clip, const SourceHints& hints);

/// See EditedClip.
int32_t pelvis_of(const Clip& clip, const SourceHints& hints);

/// Puts a joint that changes nothing above `joint`, at its index.
void insert_parent(Clip& clip, int32_t joint, const std::string& name);

/// Gives the travel, and the turn since the first frame, to a joint above the pelvis. The body
/// stays as it was.
void move_root(Clip& clip, const SourceHints& hints, int32_t root);

}  // namespace marrow
