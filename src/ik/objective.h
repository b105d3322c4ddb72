#pragma once

#include "ik/kinematic_tree.h"
#include "ik/normal_equations.h"
#include "ik/solver_options.h"

namespace marrow::ik {

/// What the solver minimises: weighted squared distances to one frame's keypoints, and the prior.
class Objective {
 public:
  /// What the plan says of an unknown that is a DOF.
  struct DofTerms {
    int32_t dof;
    double neutral, stiffness, lower, upper;
  };
  template <class Point>
  struct Target {
    int32_t joint;
    double weight;
    Point observed;
    Point error;  // observed less fitted, at the last pose evaluated
  };

  Objective(const BodyPlan& plan, const SolverOptions& options);

  void update(const BodyPlan& plan);
  /// Until the next update.
  void scale_prior(double factor);
  void observe(const Observations& frame);

  double evaluate(const Pose& pose);

  /// The system at `pose`, which must be the last evaluated.
  const NormalEquations& linearise(const Pose& pose);

  /// Takes a step, and clamps to the limits.
  void advance(std::span<const double> step, Pose& pose) const;
  void clamp(Pose& pose) const;

  [[nodiscard]] bool is_within_tolerance(std::span<const double> step) const;

  /// The unknowns before the first DOF: 6 or none.
  [[nodiscard]] size_t root_unknowns() const { return root_unknowns_; }
  [[nodiscard]] std::span<const DofTerms> dofs() const { return dofs_; }
  [[nodiscard]] const NormalEquations& equations() const { return equations_; }
  [[nodiscard]] const KinematicTree& tree() const { return tree_; }
  [[nodiscard]] std::span<const Target<Vec3>> targets() const { return targets_; }
  [[nodiscard]] std::span<const Target<Vec2>> image_targets() const { return image_targets_; }

 private:
  /// Sums over the keypoints that a link carries, each at x with weight w and error e.
  struct Load {
    Spatial pull;                              // w x × e, w e
    Spatial inertia;                           // w (|x|² - x xᵀ): xx, yy, zz, xy, xz, yz
    simd::F64x2 centre_xy{}, centre_z_mass{};  // w x, w

    void operator+=(const Load& other);
  };

  void gather_loads();
  void add_image_terms(const Pose& pose);

  KinematicTree tree_;
  SolverOptions options_;
  size_t root_unknowns_;
  std::vector<double> joint_weights_;
  std::vector<DofTerms> dofs_;
  std::vector<Target<Vec3>> targets_;
  std::vector<Target<Vec2>> image_targets_;
  std::vector<Load> loads_;
  std::vector<SpatialCost> image_loads_;  // an image sees some directions more than others
  NormalEquations equations_;
};

}  // namespace marrow::ik
