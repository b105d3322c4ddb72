#pragma once

#include <vector>

#include "fbx/nodes.h"
#include "fbx/shapes.h"
#include "fbx/take.h"

namespace marrow::fbx {

/// Each take that has a key for a node or a shape, sampled at the file's rate. The clips rest as
/// `rest`, and what a take does not drive stays as it was saved.
std::vector<Take> read_takes(const Document& document, const NodeTree& tree, const Skeleton& rest,
                             std::span<const ShapeChannel> channels);

}  // namespace marrow::fbx
