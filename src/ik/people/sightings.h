#pragma once

#include <vector>

#include "ik/observations.h"

namespace marrow::ik {

/// Which joints have a 3D point, and when.
class Sightings {
 public:
  Sightings(const Observations& keypoints, size_t joints)
      : keypoints_(keypoints), joints_(joints), tracked_(joints) {
    for (size_t i = 0; i < keypoints.points.size(); ++i) {
      if (weight(i / joints, i % joints) > 0) tracked_[i % joints] = true;
    }
  }

  [[nodiscard]] size_t frame_count() const { return keypoints_.points.size() / joints_; }
  /// Whether any frame has the joint.
  [[nodiscard]] bool is_tracked(int32_t joint) const { return joint >= 0 && tracked_[joint]; }
  [[nodiscard]] bool has(size_t frame, size_t joint) const { return weight(frame, joint) > 0; }

  /// Whether some frame lacks a joint that another has.
  [[nodiscard]] bool has_gaps() const {
    for (size_t i = 0; i < keypoints_.points.size(); ++i) {
      if (tracked_[i % joints_] && !has(i / joints_, i % joints_)) return true;
    }
    return false;
  }

  /// Zero for a missing point.
  [[nodiscard]] double weight(size_t frame, size_t joint) const {
    const double given =
        keypoints_.weights.empty() ? 1 : keypoints_.weights[frame * joints_ + joint];
    return is_seen(point(frame, joint), given) ? given : 0;
  }
  [[nodiscard]] const Vec3& point(size_t frame, size_t joint) const {
    return keypoints_.points[frame * joints_ + joint];
  }

 private:
  Observations keypoints_;
  size_t joints_;
  std::vector<bool> tracked_;
};

}  // namespace marrow::ik
