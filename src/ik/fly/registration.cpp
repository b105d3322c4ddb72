#include "ik/fly/registration.h"

#include <Eigen/SVD>

namespace marrow::fly {
namespace {

constexpr size_t kAnchorsNeeded = 3;
// The share of the points' spread that must lie across their line for a roll about it to be known.
constexpr double kLeastWidth = 1e-6;
// Anchors that stray by more than this share of their own spread are not on a tether.
constexpr double kTetheredDrift = 0.5;

bool is_wide(const Eigen::Matrix3Xd& points) {
  const Eigen::Matrix3Xd centred = points.colwise() - points.rowwise().mean();
  const Mat3 spread = centred.lazyProduct(centred.transpose());
  // The sum of the eigenvalues' products in pairs, which vanishes on a line.
  const double area = (spread.trace() * spread.trace() - spread.squaredNorm()) / 2;
  return area > kLeastWidth * kLeastWidth * spread.trace() * spread.trace();
}

std::vector<Vec3> median_anchors(const Model& model, const Tracks& tracks) {
  std::vector<Vec3> medians(tracks.points, unknown_point());
  for (const Anchor& anchor : model.anchors) {
    medians[anchor.point] = tracks.median_position(anchor.point);
  }
  return medians;
}

[[noreturn]] void refuse_registration(const Model& model, const Tracks& tracks, bool is_free) {
  const std::vector<Vec3> medians = median_anchors(model, tracks);
  std::string seen;
  std::string missing;
  size_t seen_count = 0;
  for (const Anchor& anchor : model.anchors) {
    const bool was_seen = is_seen(medians[anchor.point]);
    std::string& list = was_seen ? seen : missing;
    list += join({list.empty() ? "" : ", ", model.point_names[anchor.point]});
    seen_count += was_seen ? 1 : 0;
  }
  if (seen_count < kAnchorsNeeded) {
    fail("missing-anchors", {"the body cannot be placed: that takes ", kAnchorsNeeded,
                             " anchor points, and ", seen_count, " of ", model.anchors.size(),
                             " were seen. Never seen: ", missing, ". Track more of these."});
  }
  fail("missing-anchors", {"the body cannot be placed: ", is_free ? "no frame has" : "there are no",
                           " three anchor points out of line, among ", seen, "."});
}

/// How far the anchors typically are from their medians, as a share of their spread on the model.
double drift_of(const Model& model, const Tracks& registered) {
  const std::vector<Vec3> medians = median_anchors(model, registered);
  std::vector<double> strays;
  double spread = 0;
  for (const Anchor& anchor : model.anchors) {
    spread = std::max(spread, (anchor.rest - model.anchors.front().rest).norm());
    for (size_t f = 0; f < registered.frames; ++f) {
      strays.push_back((registered.frame(f)[anchor.point] - medians[anchor.point]).norm());
    }
  }
  return median_of_known(std::move(strays)) / spread;
}

Similarity register_tethered(const Model& model, Tracks& tracks, Warnings& warnings) {
  const auto placed = fit_anchors(model.anchors, median_anchors(model, tracks));
  if (!placed) refuse_registration(model, tracks, false);
  for (Vec3& position : tracks.positions) position = placed->to_model(position);
  if (drift_of(model, tracks) > kTetheredDrift) {
    warnings.push_back(
        {"body-moves", "the body moves about, but was fitted as tethered. Fit it as free."});
  }
  return *placed;
}

Similarity register_free(const Model& model, Tracks& tracks) {
  std::vector<double> scales;
  for (size_t f = 0; f < tracks.frames; ++f) {
    if (const auto placed = fit_anchors(model.anchors, tracks.frame(f))) {
      scales.push_back(placed->scale);
    }
  }
  if (scales.empty()) refuse_registration(model, tracks, true);
  const double scale = median_of_known(std::move(scales));
  std::optional<Similarity> first;
  for (size_t f = 0; f < tracks.frames; ++f) {
    const auto placed = fit_anchors(model.anchors, tracks.frame(f), scale);
    if (!first) first = placed;
    for (Vec3& position : tracks.frame(f)) {
      position = placed ? placed->to_model(position) : unknown_point();
    }
  }
  return *first;
}

}  // namespace

std::optional<Similarity> fit_anchors(std::span<const Anchor> anchors, std::span<const Vec3> points,
                                      std::optional<double> scale) {
  const auto was_seen = [&](const Anchor& anchor) { return points[anchor.point].allFinite(); };
  const auto count = static_cast<size_t>(std::ranges::count_if(anchors, was_seen));
  if (count < kAnchorsNeeded) return {};
  Eigen::Matrix3Xd from(3, count);
  Eigen::Matrix3Xd to(3, count);
  Eigen::Index column = 0;
  for (const Anchor& anchor : anchors) {
    if (!was_seen(anchor)) continue;
    from.col(column) = anchor.rest;
    to.col(column++) = points[anchor.point];
  }
  if (!is_wide(from) || !is_wide(to)) return {};
  const Mat3 linear = Eigen::umeyama(from, to).topLeftCorner<3, 3>();
  const double fitted_scale = linear.col(0).norm();
  if (!std::isnormal(fitted_scale)) return {};
  Similarity placed{linear / fitted_scale, scale.value_or(fitted_scale)};
  placed.translation = to.rowwise().mean() - placed.to_world(from.rowwise().mean());
  return placed;
}

Similarity register_tracks(const Model& model, bool is_free, Tracks& tracks, Warnings& warnings) {
  return is_free ? register_free(model, tracks) : register_tethered(model, tracks, warnings);
}

}  // namespace marrow::fly
