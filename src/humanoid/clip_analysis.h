#pragma once

#include <optional>

#include "humanoid/body_frames.h"
#include "humanoid/detect.h"
#include "humanoid/floor.h"
#include "model/clip.h"

namespace marrow {

/// What a caller knows of a clip. The rest is detected.
struct SourceHints {
  std::optional<double> metres_per_unit;
  std::optional<Vec3> up;  // a signed coordinate axis
  std::optional<Vec3> facing;
  std::optional<double> floor_height;
  std::vector<int32_t> roles;  // see RoleOverrides
  Subject subject = Subject::kMotion;
};

/// What a clip's numbers mean.
struct ClipAnalysis {
  HumanoidSearch humanoid;
  BodyFrames frames;  // of a humanoid
  double metres_per_unit = 1;
  Vec3 up = Vec3::UnitY();  // in the motion
  Vec3 rest_up = Vec3::UnitY();
  Vec3 facing = Vec3::UnitZ();  // of the rest pose: the axis that becomes +Z
  double floor_height = 0;      // along `up`, in the clip's units: that of a planted foot's ball
  std::optional<UnevenFloor> uneven_floor;
  bool has_glitches = false;
  Warnings warnings;

  /// From the clip's axes to the world's.
  [[nodiscard]] Quat turn() const;
  /// To +Y up with the floor at zero, at `scale` for one of the clip's units.
  [[nodiscard]] Affine to_world(double scale) const;
  /// The same, and upright where the whole scene was tilted.
  [[nodiscard]] Affine to_level_world(double scale) const;
};

/// The clip must have the world's axes; see to_world_axes.
ClipAnalysis analyse(const Clip& clip, const SourceHints& hints);

/// Adds what a scene's conventions and its rest pose state: glTF is in metres with +Y up, and a
/// body that rests on zero shows where the floor is, wherever the motion takes it. Whatever the
/// skeleton contradicts is left to detection.
SourceHints with_scene_space(const Clip& clip, SourceHints hints);

/// A copy with the stand-ins as its last joints.
Clip with_stand_ins(const Clip& clip, std::span<const StandIn> stand_ins);

}  // namespace marrow
