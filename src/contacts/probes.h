#pragma once

#include "contacts/flesh.h"

namespace marrow {

/// Fits spheres to a puppet's forearms and hands.
void add_probes(Puppet& puppet, const PuppetRest& rest);

}  // namespace marrow
