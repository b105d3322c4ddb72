#pragma once

#include "base/error.h"
#include "ik/landmarks/layouts.h"
#include "ik/landmarks/point_tracks.h"

namespace marrow::ik {

/// Points as a file has them, and what its user says of them.
struct Recording {
  size_t frame_count = 0;
  std::vector<Vec3> points;         // frames x points
  std::vector<double> confidences;  // the same, or none
  std::vector<std::string> names;   // one for each point, or none
  const Layout* layout = nullptr;
  std::optional<double> fps;
  std::optional<Vec3> up;

  [[nodiscard]] size_t point_count() const { return points.size() / frame_count; }
};

struct Recognised {
  PointTracks tracks;
  const Layout* layout;  // null where the names were enough
};

/// Finds which point is which: by the layout that is given, by their names, or by the layout under
/// which they make a person. Fails with `unknown-motion` where they make none, and `bad-keypoints`
/// where they are an image's, or two layouts fit.
Recognised recognise(const Recording& recording, Warnings& warnings);

}  // namespace marrow::ik
