#pragma once

#include "ik/landmarks/landmarks.h"

namespace marrow::ik {

/// Steadies landmarks as they arrive, knowing only the past. It allocates nothing.
class LiveFilter {
 public:
  /// `smoothing` scales how much jitter is taken out; zero takes none.
  explicit LiveFilter(double smoothing) : smoothing_(smoothing) {}

  /// In legs. A weight fades out once its point has been hidden for a while, and in again.
  const Landmarks& update(Landmarks seen, double seconds);

 private:
  struct Point {
    Vec3 offset = Vec3::Zero();  // from its carrier
    Vec3 velocity = Vec3::Zero();
    double hidden_seconds = INFINITY;
    double trust = 0;  // grows back after a gap, so that the point glides to where it now is
  };

  void measure(Landmarks& seen, double seconds);
  void unswap(Landmarks& seen, double seconds);
  void drop_strays(Landmarks& seen, double seconds);
  void follow(int32_t landmark, const Landmarks& seen, double seconds);

  double smoothing_;
  double size_ = 0;
  std::array<double, mark::kLimbBones> bones_{};
  std::array<double, mark::kSwappable.size()> swapped_seconds_{};
  std::array<Point, mark::kCount> points_;
  Landmarks steady_;
};

/// The share of the way that something goes in `seconds`, if it settles in `time_constant`.
inline double settling(double seconds, double time_constant) {
  return seconds / (seconds + time_constant);
}

}  // namespace marrow::ik
