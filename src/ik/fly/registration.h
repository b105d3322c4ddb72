#pragma once

#include <optional>
#include <span>

#include "base/error.h"
#include "ik/fly/model.h"
#include "ik/fly/tracks.h"

namespace marrow::fly {

/// From the model's frame to a recording's.
struct Similarity {
  Mat3 rotation = Mat3::Identity();
  double scale = 1;
  Vec3 translation = Vec3::Zero();

  [[nodiscard]] Vec3 to_world(const Vec3& point) const {
    return scale * (rotation * point) + translation;
  }
  [[nodiscard]] Vec3 to_model(const Vec3& point) const {
    return rotation.transpose() * (point - translation) / scale;
  }
};

/// Umeyama's least-squares fit of the anchors to those of `points` that were seen, at `scale` if
/// one is given. Nothing unless three were seen that are not in a line.
std::optional<Similarity> fit_anchors(std::span<const Anchor> anchors, std::span<const Vec3> points,
                                      std::optional<double> scale = {});

/// Moves `tracks` into the model's frame, and returns the recording's one similarity.
/// A tethered body is placed once, by its anchors' medians. A free one is placed frame by frame at
/// the median size, and its similarity is that of the first frame that can be placed.
Similarity register_tracks(const Model& model, bool is_free, Tracks& tracks, Warnings& warnings);

}  // namespace marrow::fly
