#pragma once

#include "base/error.h"
#include "ik/body_plan.h"
#include "ik/fly/model.h"
#include "ik/fly/tracks.h"

namespace marrow::fly {

struct PlanOptions {
  bool free_body = false;
  bool mirror_lengths = true;
};

/// Registers a recording, measures the animal, and gives the checked plan of that one body in the
/// model's frame. Its `x-` keys are deeperfly's, and hold all that is needed to solve it again.
ik::BodyPlan plan_recording(const Model& model, Tracks tracks, const PlanOptions& options,
                            Warnings& warnings);

}  // namespace marrow::fly
