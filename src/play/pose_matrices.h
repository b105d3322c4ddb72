#pragma once

#include "model/pose.h"

namespace marrow {

/// Each node's matrix in the space where `placement` holds the roots. With an `anchor`, that node's
/// matrix is `placement` instead.
void world_matrices(const LocalPose& pose, std::span<const int32_t> parents,
                    const simd::Matrix& placement, std::span<simd::Matrix> worlds,
                    int32_t anchor = kNoJoint);

/// `out[i]` is `worlds[nodes[i]]` times `bind_inverses[i]`.
void skinning_matrices(std::span<const simd::Matrix> worlds, std::span<const uint32_t> nodes,
                       std::span<const simd::Matrix> bind_inverses, std::span<simd::Matrix> out);

}  // namespace marrow
