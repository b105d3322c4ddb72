#pragma once

#include "contacts/flesh.h"

namespace marrow {

/// The x, y and z of directions that are spread over a sphere, four to a vector.
using HullDirections = std::array<Puppet::Hull::Reach, 3>;
const HullDirections& hull_directions();

/// Fits convex bodies to a puppet's trunk, head and thighs.
void add_obstacles(Puppet& puppet, const PuppetRest& rest);

}  // namespace marrow
