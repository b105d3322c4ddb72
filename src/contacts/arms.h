#pragma once

#include "contacts/puppet_pose.h"

namespace marrow {

/// Keeps the hands as far apart as the performer's, where those are together.
void wish_clasp(const PuppetPose& pose, const Markers& performer, SmoothSolver& solver);

/// Keeps forearms and hands out of the trunk, the head and the thighs, and a hand on them where the
/// performer's is.
void wish_clear_arms(PuppetPose& pose, const Markers& performer, SmoothSolver& solver);

/// How deep a forearm or a hand is in the trunk or the head.
float arm_overlap(PuppetPose& pose);

}  // namespace marrow
