#pragma once

#include <span>

#include "cleanup/legs.h"

namespace marrow {

/// A foot that loses contact briefly, stays low and comes back to the same spot was only hidden
/// from the camera. This fills those gaps, and returns how many frames it filled.
/// `planted_height` is the height of an ankle that stands on the floor.
size_t bridge_occlusions(Flags& contact, std::span<const Vec3> ankles, double planted_height,
                         double fps);

/// The median height of the ankles that are in contact.
double planted_ankle_height(const LowerBody& body, const Pair<Flags>& contact);

}  // namespace marrow
