#pragma once

#include <array>
#include <vector>

#include "fbx/document.h"

namespace marrow::fbx {

/// One number over time, in seconds.
class Curve {
 public:
  Curve() = default;
  Curve(const Document& document, const Object& curve);

  /// Ascending.
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  /// It must have a key.
  [[nodiscard]] double at(double time) const;

 private:
  /// What a key says of the stretch to the next.
  struct Stretch {
    uint32_t flags;
    // Slopes; for automatic tangents a bias; or tension, continuity and bias.
    std::array<float, 3> data;
    // The handles' lengths, as shares of the stretch.
    std::array<double, 2> weights;
  };
  struct Extrapolation {
    char kind = 'C';
    double repeats = 0;
  };

  void read_stretches(const Document& document, const Record& record);
  [[nodiscard]] const Stretch& stretch(size_t key) const { return stretches_[stretch_of_[key]]; }
  [[nodiscard]] double chord(size_t from, size_t to) const;
  [[nodiscard]] double slope(size_t key, bool is_leaving) const;
  [[nodiscard]] double automatic_slope(size_t key, double bias) const;
  [[nodiscard]] double within(double time) const;
  [[nodiscard]] double beyond(double time, bool is_after) const;

  std::vector<double> times_;
  std::vector<float> values_;
  std::vector<Stretch> stretches_;
  std::vector<uint32_t> stretch_of_;   // for each key
  std::array<Extrapolation, 2> ends_;  // before and after
};

/// Up to three curves for one property.
class CurveNode {
 public:
  /// A component with no curve has the node's own value, or else that of `still`.
  CurveNode(const Document& document, const Object& node, const Vec3& still);

  [[nodiscard]] const std::array<Curve, 3>& curves() const { return curves_; }
  [[nodiscard]] Vec3 at(double time) const;

 private:
  std::array<Curve, 3> curves_;
  Vec3 still_;
};

}  // namespace marrow::fbx
