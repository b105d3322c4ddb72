#pragma once

#include "play/posed_nodes.h"

namespace marrow {

/// Turns the spine, neck, head and eyes towards a point, as far as a person can.
void look_at(PosedNodes& nodes, const Anatomy& body, const Vec3& target, double weight);

}  // namespace marrow
