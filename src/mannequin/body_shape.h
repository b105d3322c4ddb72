#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "mannequin/body_skeleton.h"
#include "mannequin/loft.h"

namespace marrow {

/// The left half of the mannequin as a distance field, and the bones that move each place in it.
class BodyShape {
 public:
  BodyShape();

  /// Negative inside. Only |x| matters.
  [[nodiscard]] double distance(const Vec3& point) const;

  /// One weight for each joint of body_skeleton(), totalling 1.
  [[nodiscard]] Eigen::VectorXd weights(const Vec3& point) const;

 private:
  /// From `start` on along a part's axis `joint` takes over, fading in across twice `softness`.
  struct Stretch {
    int32_t joint;
    double start = 0;
    double softness = 0;
  };

  struct Part {
    Loft loft;
    double fillet;  // how far it melts into the parts before it
    std::vector<Stretch> stretches;
  };

  void add_trunk();
  void add_head();
  void add_leg();
  void add_arm();

  /// Melts the parts together in order, telling `visit` each one's distance and what came before.
  template <class VisitPart, class VisitFinger>
  double combine(const Vec3& point, VisitPart visit_part, VisitFinger visit_finger) const;

  std::vector<Part> parts_;
  std::array<Finger, 5> fingers_ = body_fingers();
  std::vector<int32_t> mirrors_ = mirrored_joints();
  int32_t first_finger_joint_ = body_joint("LeftHandThumb1");
};

}  // namespace marrow
