#include "ik/fly/chain_size.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "ik/fly/chain_ruler.h"

namespace marrow::fly {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double kSmallestScale = 0.3;
constexpr double kLargestScale = 3;
constexpr size_t kSampledFrames = 60;
// How far a fitted base may move, as a share of the chain's extent.
constexpr double kBaseReach = 0.5;

constexpr int kMostSteps = 300;
constexpr double kSettledShare = 1e-10;
constexpr double kFirstDamping = 1e-3;
constexpr double kLeastDamping = 1e-12;
constexpr double kMostDamping = 1e8;

bool lies_on_midline(const Chain& chain) {
  const auto is_central = [](const Vec3& p) { return std::abs(p.y()) <= kMidlineTolerance; };
  return std::ranges::all_of(chain.hinges, is_central, &Hinge::pivot) &&
         std::ranges::all_of(chain.markers, is_central, &Marker::rest);
}

double extent_of(const Chain& chain) {
  const double span = (chain.hinges.back().pivot - chain.base()).norm();
  double extent = span > 0 ? span : 1;
  for (const Marker& marker : chain.markers) {
    extent = std::max(extent, marker.rest.cwiseAbs().maxCoeff());
  }
  return extent;
}

/// Bounded least squares in a chain's angles, then its scale, then its base's shift.
class Calibration {
 public:
  Calibration(const Chain& chain, const ChainSize& seed)
      : chain_(chain),
        angles_(std::ssize(chain.hinges)),
        start_(angles_ + 4),
        lower_(angles_ + 4),
        upper_(angles_ + 4) {
    for (Eigen::Index i = 0; i < angles_; ++i) {
      const Hinge& hinge = chain.hinges[i];
      bound(i, hinge.lower, (hinge.lower + hinge.upper) / 2, hinge.upper);
    }
    bound(angles_, kSmallestScale, seed.scale, kLargestScale);
    Vec3 reach = Vec3::Constant(seed.shift ? 0 : kBaseReach * extent_of(chain));
    // A sideways shift of a chain on the midline would only stand in for its own sideways bend.
    if (lies_on_midline(chain)) reach.y() = 0;
    const Vec3 shift = seed.shift.value_or(Vec3::Zero());
    for (int a = 0; a < 3; ++a) {
      bound(angles_ + 1 + a, shift[a] - reach[a], shift[a], shift[a] + reach[a]);
    }
  }

  /// Levenberg-Marquardt. An unknown that presses on its bound sits out of the step.
  [[nodiscard]] ChainSize fit(std::span<const Vec3> points) const {
    VectorXd x = start_;
    Misfit misfit = misfit_at(x, points);
    double damping = kFirstDamping;
    for (int step = 0; step < kMostSteps && damping < kMostDamping; ++step) {
      const VectorXd tried = (x + step_from(x, misfit, damping)).cwiseMax(lower_).cwiseMin(upper_);
      Misfit next = misfit_at(tried, points);
      const double gain = misfit.errors.squaredNorm() - next.errors.squaredNorm();
      if (!(gain > 0)) {
        damping *= 4;
        continue;
      }
      x = tried;
      misfit = std::move(next);
      if (gain <= kSettledShare * misfit.errors.squaredNorm()) break;
      damping = std::max(damping / 3, kLeastDamping);
    }
    return {x[angles_], Vec3(x.tail<3>())};
  }

 private:
  struct Misfit {
    VectorXd errors;
    MatrixXd jacobian;
  };

  void bound(Eigen::Index unknown, double lower, double start, double upper) {
    lower_[unknown] = lower;
    start_[unknown] = start;
    upper_[unknown] = upper;
  }

  [[nodiscard]] Misfit misfit_at(const VectorXd& x, std::span<const Vec3> points) const {
    const std::vector<Affine> pose = chain_transforms(chain_, std::span(x.data(), angles_));
    const Eigen::Index rows = 3 * std::ssize(chain_.markers);
    Misfit misfit{VectorXd(rows), MatrixXd::Zero(rows, x.size())};
    Eigen::Index row = 0;
    for (const Marker& marker : chain_.markers) {
      const Vec3 posed = pose[marker.depth] * marker.rest;
      const Vec3 arm = posed - chain_.base();
      misfit.errors.segment<3>(row) =
          chain_.base() + x[angles_] * arm + x.tail<3>() - points[marker.point];
      for (size_t i = 0; i < marker.depth; ++i) {
        const Hinge& hinge = chain_.hinges[i];
        const Vec3 axis = pose[i].linear() * hinge.axis;
        misfit.jacobian.block<3, 1>(row, i) =
            x[angles_] * axis.cross(posed - pose[i] * hinge.pivot);
      }
      misfit.jacobian.block<3, 1>(row, angles_) = arm;
      misfit.jacobian.block<3, 3>(row, angles_ + 1).setIdentity();
      row += 3;
    }
    return misfit;
  }

  [[nodiscard]] VectorXd step_from(const VectorXd& x, const Misfit& misfit, double damping) const {
    MatrixXd normal = misfit.jacobian.transpose().lazyProduct(misfit.jacobian);
    VectorXd descent = -misfit.jacobian.transpose().lazyProduct(misfit.errors);
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      if (descent[i] > 0 ? x[i] < upper_[i] : x[i] > lower_[i]) continue;
      normal.row(i).setZero();
      normal.col(i).setZero();
      descent[i] = 0;
    }
    normal.diagonal().array() += damping;
    return normal.ldlt().solve(descent);
  }

  const Chain& chain_;
  Eigen::Index angles_;
  VectorXd start_;
  VectorXd lower_;
  VectorXd upper_;
};

/// Evenly spread among the frames that show every marker.
std::vector<size_t> sample_frames(const Chain& chain, const Tracks& registered) {
  std::vector<size_t> whole;
  for (size_t f = 0; f < registered.frames; ++f) {
    const auto shows = [&](const Marker& m) { return is_seen(registered.frame(f)[m.point]); };
    if (!chain.markers.empty() && std::ranges::all_of(chain.markers, shows)) whole.push_back(f);
  }
  if (whole.size() <= kSampledFrames) return whole;
  std::vector<size_t> sample(kSampledFrames);
  for (size_t i = 0; i < sample.size(); ++i) {
    sample[i] = whole[i * (whole.size() - 1) / (kSampledFrames - 1)];
  }
  return sample;
}

}  // namespace

ChainSize measure_chain(const Chain& chain, const Tracks& registered, Warnings& warnings) {
  ChainSize size{std::clamp(ruler_scale(chain, registered), kSmallestScale, kLargestScale)};
  for (const Marker& marker : chain.markers) {
    if (!marker.is_base) continue;
    const Vec3 seen = registered.median_position(marker.point);
    if (is_seen(seen)) size.shift = seen - marker.rest;
  }
  const std::vector<size_t> sample = sample_frames(chain, registered);
  if (sample.empty()) {
    warnings.push_back({"chain-not-measured",
                        join({chain.markers.empty() ? "no tracked point is on "
                                                    : "no frame shows every marker of ",
                              quote(chain.name), ", so its size was not fitted, and is taken as ",
                              std::round(size.scale * 1000) / 1000, "."})});
    return size;
  }
  const Calibration calibration(chain, size);
  std::vector<double> scales;
  std::vector<Vec3> shifts;
  for (const size_t frame : sample) {
    const ChainSize fitted = calibration.fit(registered.frame(frame));
    scales.push_back(fitted.scale);
    shifts.push_back(*fitted.shift);
  }
  return {median_of_known(std::move(scales)), median_of_known(shifts)};
}

}  // namespace marrow::fly
