#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ik/fly/mesh_archive.h"
#include "ik/fly/model.h"
#include "ik/fly/registration.h"

namespace marrow::fly {

/// One frame of a fit, as the mesh needs it.
struct OverlayPose {
  std::vector<Vec3> points;                 // in the mesh's order; NaN where unknown
  std::vector<std::vector<double>> angles;  // for each chain; with a NaN, it stays at rest
  std::vector<ChainSize> sizes;             // for each chain
  std::optional<double> body_scale;         // fitted to this frame if not given
  std::optional<Similarity> body;           // for when too few anchors are known
};

/// For each slot that is a bone, the resting point that is carried to its far keypoint. A leg's
/// last bone may stop short of its keypoint, so there it is the mesh's own end.
std::vector<Vec3> bone_tips(const MeshArchive& mesh);

/// Each slot's similarity from rest to the recording's frame; NaN for one that cannot be placed.
std::vector<Affine> pose_slots(const MeshArchive& mesh, std::span<const Vec3> tips,
                               std::span<const Chain> chains, const OverlayPose& pose);

}  // namespace marrow::fly
