#pragma once

#include "ik/landmarks/landmarks.h"

namespace marrow::ik {

/// An order in which some tools list a person's points.
struct Layout {
  std::string_view name;
  std::array<size_t, 3> counts;  // that it comes in, smallest first; zero fills the list
  std::string_view trunk;        // the names of its points, in two parts; "-" is of no use
  std::string_view rest;
  size_t first_hand =
      0;  // where a hand tracker's 21 points follow, for the left and then the right
  double fps = 30;
  double up_y = 1;  // -1 for a camera's axes

  /// The landmark of each of its first `count` points.
  [[nodiscard]] std::vector<int32_t> landmarks(size_t count) const;
};

std::span<const Layout> layouts();

/// The wrist, and then each finger's points, as MediaPipe, OpenPose and COCO list them.
constexpr size_t kHandPoints = 21;
void append_hands(std::vector<int32_t>& landmarks);

/// One frame's landmarks from its points. `confidences` may be empty. A point is missing if it is
/// not finite, its confidence is under `least`, or it is the zero that trackers write for none.
/// Hands are moved onto their wrists.
Landmarks gather(std::span<const int32_t> landmarks, std::span<const Vec3> points,
                 std::span<const double> confidences, double least);

}  // namespace marrow::ik
