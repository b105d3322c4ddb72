#include "ik/objective.h"
#include "ik/projection.h"

namespace marrow::ik {

// A hinge moves its keypoints as one rigid body, so JᵀJ needs only that body's sums, as a mass
// matrix does. No Jacobian is ever stored.
const NormalEquations& Objective::linearise(const Pose& pose) {
  gather_loads();
  const auto row_of = [](const Load& load, const Vec3& turn, const Vec3& move) {
    const auto& [a, b, c] = load.inertia;
    const Vec3 centre(load.centre_xy[0], load.centre_xy[1], load.centre_z_mass[0]);
    const Vec3 spin(a[0] * turn.x() + b[1] * turn.y() + c[0] * turn.z(),
                    b[1] * turn.x() + a[1] * turn.y() + c[1] * turn.z(),
                    c[0] * turn.x() + c[1] * turn.y() + b[0] * turn.z());
    const Spatial twist = Spatial::of(turn, move);
    const Spatial wrench =
        Spatial::of(spin + centre.cross(move), move * load.centre_z_mass[1] + turn.cross(centre));
    return Row{twist, wrench, twist.dot(wrench), twist.dot(load.pull)};
  };
  const std::span<Row> rows = equations_.rows;
  for (size_t i = 0; i < root_unknowns_ / 2; ++i) {
    const Vec3 axis = Vec3::Unit(static_cast<Eigen::Index>(i));
    rows[i] = row_of(loads_[0], Vec3::Zero(), axis);
    rows[3 + i] = row_of(loads_[0], axis, Vec3::Zero());
  }
  for (size_t i = 0; i < dofs_.size(); ++i) {
    const KinematicTree::Frame& frame = tree_.frames()[i + 1];
    Row row = tree_.links()[i + 1].is_hinge
                  ? row_of(loads_[i + 1], frame.z, frame.origin.cross(frame.z))
                  : row_of(loads_[i + 1], Vec3::Zero(), frame.z);
    row.diagonal += dofs_[i].stiffness;
    row.gradient += dofs_[i].stiffness * (dofs_[i].neutral - pose.angles[dofs_[i].dof]);
    rows[root_unknowns_ + i] = row;
  }
  if (!image_targets_.empty()) add_image_terms(pose);
  return equations_;
}

void Objective::Load::operator+=(const Load& other) {
  pull += other.pull;
  inertia += other.inertia;
  centre_xy += other.centre_xy;
  centre_z_mass += other.centre_z_mass;
}

void Objective::gather_loads() {
  for (Load& load : loads_) load = {};
  for (const Target<Vec3>& target : targets_) {
    const Vec3& x = tree_.points()[target.joint];
    const Vec3 wx = x * target.weight;
    const Vec3 squares = wx.cwiseProduct(x);
    loads_[tree_.keypoints()[target.joint].link] +=
        {Spatial::of(wx.cross(target.error), target.error * target.weight),
         Spatial::of(
             {squares.y() + squares.z(), squares.x() + squares.z(), squares.x() + squares.y()},
             {-wx.x() * x.y(), -wx.x() * x.z(), -wx.y() * x.z()}),
         simd::F64x2{wx.x(), wx.y()}, simd::F64x2{wx.z(), target.weight}};
  }
  for (size_t i = loads_.size() - 1; i > 0; --i) loads_[tree_.links()[i].parent] += loads_[i];
}

void Objective::add_image_terms(const Pose& pose) {
  image_loads_.assign(loads_.size(), {});
  for (const Target<Vec2>& target : image_targets_) {
    const Vec3& x = tree_.points()[target.joint];
    const Projected seen = project(options_.view, pose.root_position + x);
    SpatialCost& load = image_loads_[tree_.keypoints()[target.joint].link];
    for (int i = 0; i < 2; ++i) {
      const Spatial line = Spatial::of(x.cross(seen.gradients.col(i)), seen.gradients.col(i));
      load.add_outer(line * target.weight, line);
      load.pull += line * (target.weight * target.error[i]);
    }
  }
  for (size_t i = image_loads_.size() - 1; i > 0; --i) {
    image_loads_[tree_.links()[i].parent] += image_loads_[i];
  }
  for (size_t i = 0; i < equations_.rows.size(); ++i) {
    const SpatialCost& load = image_loads_[i < root_unknowns_ ? 0 : i + 1 - root_unknowns_];
    Row& row = equations_.rows[i];
    const Spatial wrench = load * row.twist;
    row.wrench += wrench;
    row.diagonal += row.twist.dot(wrench);
    row.gradient += row.twist.dot(load.pull);
  }
}

}  // namespace marrow::ik
