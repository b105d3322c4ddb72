#pragma once

#include "ik/kinematic_tree.h"
#include "model/clip.h"

namespace marrow::fly {

/// A clip's motion as poses of the plan that `ik::plan_from_skeleton` makes of it. Each angle runs
/// on from the frame before, with no jump of a turn.
ik::Poses poses_of_clip(const ik::BodyPlan& plan, const Clip& clip);

}  // namespace marrow::fly
