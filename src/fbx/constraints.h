#pragma once

#include "fbx/document.h"

namespace marrow::fbx {

/// Constraints are not evaluated. This warns of those whose work the file has not baked into keys.
void warn_of_constraints(const Document& document, Warnings& warnings);

}  // namespace marrow::fbx
