#pragma once

#include <span>

#include "cleanup/legs.h"

namespace marrow {

/// The same angles on other proportions put a crouched foot at another height. This moves each
/// frame so that its lowest sole is where the source had it. Returns the largest move.
double reseat_soles(LowerBody& body, std::span<const double> source_soles);

}  // namespace marrow
