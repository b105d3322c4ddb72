#include "ik/fly/chain_ruler.h"

#include <algorithm>
#include <array>

namespace marrow::fly {
namespace {

constexpr double kRigidTolerance = 1e-9;
constexpr int kScatteredPoses = 6;

/// Midway between two mirrored markers, or a lone marker twice.
using Landmark = std::array<const Marker*, 2>;

struct Ruler {
  Landmark from;
  Landmark to;
  double length;
};

std::vector<Landmark> landmarks_of(const Chain& chain) {
  const std::vector<Marker>& markers = chain.markers;
  std::vector<Landmark> landmarks;
  std::vector<bool> is_taken(markers.size());
  for (size_t i = 0; i < markers.size(); ++i) {
    if (is_taken[i]) continue;
    const Vec3 image = markers[i].rest.cwiseProduct(Vec3(1, -1, 1));
    const bool is_lateral = std::abs(image.y()) > kMidlineTolerance;
    size_t twin = i;
    for (size_t j = i + 1; is_lateral && twin == i && j < markers.size(); ++j) {
      if (!is_taken[j] && markers[j].depth == markers[i].depth &&
          (markers[j].rest - image).norm() <= kMidlineTolerance) {
        twin = j;
      }
    }
    is_taken[twin] = true;
    landmarks.push_back({&markers[i], &markers[twin]});
  }
  return landmarks;
}

/// All hinges at their lower limits, middles and upper limits, and then scattered between.
std::vector<std::vector<Affine>> probe_poses(const Chain& chain) {
  std::vector<std::vector<Affine>> poses;
  std::vector<double> angles(chain.hinges.size());
  double scatter = 0;
  for (int pose = 0; pose < 3 + kScatteredPoses; ++pose) {
    for (size_t i = 0; i < angles.size(); ++i) {
      scatter = std::fmod(scatter + std::numbers::phi, 1);
      const Hinge& hinge = chain.hinges[i];
      angles[i] = std::lerp(hinge.lower, hinge.upper, pose < 3 ? pose / 2.0 : scatter);
    }
    poses.push_back(chain_transforms(chain, angles));
  }
  return poses;
}

Vec3 rest_of(const Landmark& landmark) { return (landmark[0]->rest + landmark[1]->rest) / 2; }

std::vector<Ruler> rulers_of(const Chain& chain) {
  const std::vector<Landmark> landmarks = landmarks_of(chain);
  const std::vector<std::vector<Affine>> poses = probe_poses(chain);
  std::vector<Ruler> rulers;
  for (size_t i = 0; i < landmarks.size(); ++i) {
    for (size_t j = i + 1; j < landmarks.size(); ++j) {
      const Landmark& a = landmarks[i];
      const Landmark& b = landmarks[j];
      const double length = (rest_of(a) - rest_of(b)).norm();
      const auto keeps_length = [&](const std::vector<Affine>& pose) {
        const Vec3 span = pose[a[0]->depth] * rest_of(a) - pose[b[0]->depth] * rest_of(b);
        return std::abs(span.norm() - length) <= kRigidTolerance * std::max(length, 1.0);
      };
      if (length > kTinyLength && std::ranges::all_of(poses, keeps_length)) {
        rulers.push_back({a, b, length});
      }
    }
  }
  return rulers;
}

}  // namespace

double ruler_scale(const Chain& chain, const Tracks& registered) {
  const std::vector<Ruler> rulers = rulers_of(chain);
  std::vector<double> scales;
  for (size_t f = 0; f < registered.frames; ++f) {
    const std::span<const Vec3> points = registered.frame(f);
    const auto place = [&](const Landmark& landmark) -> Vec3 {
      return (points[landmark[0]->point] + points[landmark[1]->point]) / 2;
    };
    double seen_by_model = 0;
    double model_squared = 0;
    for (const Ruler& ruler : rulers) {
      const double seen = (place(ruler.from) - place(ruler.to)).norm();
      if (std::isnan(seen)) continue;
      seen_by_model += seen * ruler.length;
      model_squared += ruler.length * ruler.length;
    }
    if (model_squared > kTinyLength) scales.push_back(seen_by_model / model_squared);
  }
  return scales.empty() ? 1 : median_of_known(std::move(scales));
}

}  // namespace marrow::fly
