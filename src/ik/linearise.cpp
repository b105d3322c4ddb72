#include "ik/objective.h"
#include "ik/projection.h"

namespace marrow::ik {
namespace {

Spatial spatial(const Vec3& angular, const Vec3& linear) {
  return {angular.x(), angular.y(), angular.z(), linear.x(), linear.y(), linear.z()};
}

}  // namespace

// A hinge moves its keypoints as one rigid body, so JᵀJ needs only that body's sums, as a mass
// matrix does. No Jacobian is ever stored.
const NormalEquations& Objective::linearise(const Pose& pose) {
  gather_loads();
  const auto fill = [](const Load& load, const Vec3& turn, const Vec3& move, Row& row) {
    const Spatial& i = load.inertia;
    const Vec3 centre = load.mass.head<3>();
    const Vec3 spin(i[0] * turn.x() + i[3] * turn.y() + i[4] * turn.z(),
                    i[3] * turn.x() + i[1] * turn.y() + i[5] * turn.z(),
                    i[4] * turn.x() + i[5] * turn.y() + i[2] * turn.z());
    const Spatial twist = spatial(turn, move);
    const Spatial wrench =
        spatial(spin + centre.cross(move), move * load.mass[3] + turn.cross(centre));
    row = {twist, wrench, twist.dot(wrench), twist.dot(load.pull)};
  };
  const std::span<Row> rows = equations_.rows;
  for (size_t i = 0; i < root_unknowns_ / 2; ++i) {
    const Vec3 axis = Vec3::Unit(static_cast<Eigen::Index>(i));
    fill(loads_[0], Vec3::Zero(), axis, rows[i]);
    fill(loads_[0], axis, Vec3::Zero(), rows[3 + i]);
  }
  for (size_t i = 0; i < dofs_.size(); ++i) {
    const KinematicTree::Frame& frame = tree_.frames()[i + 1];
    Row& row = rows[root_unknowns_ + i];
    if (tree_.links()[i + 1].is_hinge) {
      fill(loads_[i + 1], frame.z, frame.origin.cross(frame.z), row);
    } else {
      fill(loads_[i + 1], Vec3::Zero(), frame.z, row);
    }
    row.diagonal += dofs_[i].stiffness;
    row.gradient += dofs_[i].stiffness * (dofs_[i].neutral - pose.angles[dofs_[i].dof]);
  }
  if (!image_targets_.empty()) add_image_terms(pose);
  return equations_;
}

void Objective::gather_loads() {
  std::ranges::fill(loads_, Load{Spatial::Zero(), Spatial::Zero(), Eigen::Vector4d::Zero()});
  for (const Target<Vec3>& target : targets_) {
    const Vec3& x = tree_.points()[target.joint];
    const Vec3 wx = x * target.weight;
    const Vec3 squares = wx.cwiseProduct(x);
    Load& load = loads_[tree_.keypoints()[target.joint].link];
    load.pull += spatial(wx.cross(target.error), target.error * target.weight);
    load.inertia +=
        Spatial(squares.y() + squares.z(), squares.x() + squares.z(), squares.x() + squares.y(),
                -wx.x() * x.y(), -wx.x() * x.z(), -wx.y() * x.z());
    load.mass += Eigen::Vector4d(wx.x(), wx.y(), wx.z(), target.weight);
  }
  for (size_t i = loads_.size() - 1; i > 0; --i) {
    Load& parent = loads_[tree_.links()[i].parent];
    parent.pull += loads_[i].pull;
    parent.inertia += loads_[i].inertia;
    parent.mass += loads_[i].mass;
  }
}

void Objective::add_image_terms(const Pose& pose) {
  image_loads_.assign(loads_.size(), Eigen::Matrix<double, 6, 7>::Zero());
  for (const Target<Vec2>& target : image_targets_) {
    const Vec3& x = tree_.points()[target.joint];
    const Projected seen = project(options_.view, pose.root_position + x);
    auto& load = image_loads_[tree_.keypoints()[target.joint].link];
    for (int i = 0; i < 2; ++i) {
      const Spatial line = spatial(x.cross(seen.gradients.col(i)), seen.gradients.col(i));
      const Spatial weighted = line * target.weight;
      load.leftCols<6>().noalias() += weighted * line.transpose();
      load.col(6) += weighted * target.error[i];
    }
  }
  for (size_t i = image_loads_.size() - 1; i > 0; --i) {
    image_loads_[tree_.links()[i].parent] += image_loads_[i];
  }
  for (size_t i = 0; i < equations_.rows.size(); ++i) {
    const auto& load = image_loads_[i < root_unknowns_ ? 0 : i + 1 - root_unknowns_];
    Row& row = equations_.rows[i];
    const Spatial wrench = load.leftCols<6>() * row.twist;
    row.wrench += wrench;
    row.diagonal += row.twist.dot(wrench);
    row.gradient += row.twist.dot(load.col(6));
  }
}

}  // namespace marrow::ik
