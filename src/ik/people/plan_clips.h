#pragma once

#include "ik/kinematic_tree.h"
#include "model/clip.h"

/// Between Marrow's skeletons and clips, and body plans and their poses.
namespace marrow::ik {

/// The extension in which a plan's joint keeps its end sites, as a list of offsets.
constexpr const char* kEndSitesKey = "x-marrow-end-sites";

/// A free body with the clip's joints, in their order, and three hinges in each that has children.
/// A further root, or a joint that travels, hangs from a joint of three slides, added at the end.
BodyPlan plan_from_skeleton(const Clip& clip);

/// The poses as a clip whose rest pose is the plan's with every DOF at zero. A value that is not
/// finite holds the one before it.
Clip clip_from_poses(const BodyPlan& plan, const Poses& poses, double frame_time);

}  // namespace marrow::ik
