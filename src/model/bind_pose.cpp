#include "model/bind_pose.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"

namespace marrow {
namespace {

// Exporters round bind matrices to a few decimals. Lengths are shares of the skin's size.
constexpr double kSameEntry = 2e-3;
constexpr double kSameScale = 0.1;
// Standing up counts for more than lying near the present pose, which may be any.
constexpr double kUprightWeight = 2;
constexpr double kHeightWeight = 0.5;

double size_of(const Affine& matrix) { return std::cbrt(std::abs(matrix.linear().determinant())); }

/// One skin's joints in its own bind space.
class BoundJoints {
 public:
  BoundJoints(const Skeleton& skeleton, const SkinBinding& skin) : binds_(skeleton.size()) {
    for (size_t i = 0; i < skin.joints.size(); ++i) {
      const Affine bind = inverse(skin.bind_inverses[i]);
      const bool is_filler = skin.has_fillers && max_difference(bind, Affine::Identity()) == 0;
      if (is_filler || !bind.matrix().allFinite()) continue;
      binds_[skin.joints[i]] = bind;
      joints_.push_back(skin.joints[i]);
    }
    heap_sort(joints_);
    for (const int32_t joint : joints_) {
      centre_ += at(joint).translation() / static_cast<double>(joints_.size());
      extent_ = std::max(extent_, (at(joint).translation() - at(top()).translation()).norm());
    }
  }

  [[nodiscard]] std::span<const int32_t> joints() const { return joints_; }
  [[nodiscard]] int32_t top() const { return joints_[0]; }
  [[nodiscard]] Affine at(int32_t joint) const {
    return binds_[joint].value_or(Affine::Identity());
  }
  [[nodiscard]] double extent() const { return extent_; }

  /// How well `space` suits them, given where the top one is now. Below zero if it is too large or
  /// too small.
  [[nodiscard]] double score(const Affine& space, const Affine& top_now) const {
    const Affine placed = space * at(top());
    if (!(std::abs(size_of(placed) / size_of(top_now) - 1) < kSameScale)) return -1;
    // Characters are bound standing on their origin, so their joints' centre is straight above it.
    const double upright = (space.linear() * centre_).normalized().y();
    const double likeness = std::abs(decompose(placed).rotation.dot(decompose(top_now).rotation));
    const double rise = std::abs(placed.translation().y() - top_now.translation().y());
    const double misplaced = extent_ > 0 ? std::min(1.0, rise / (extent_ * size_of(space))) : 0;
    return kUprightWeight * (1 + upright) + likeness + kHeightWeight * (1 - misplaced);
  }

 private:
  std::vector<std::optional<Affine>> binds_;
  std::vector<int32_t> joints_;  // ascending
  Vec3 centre_ = Vec3::Zero();
  double extent_ = 0;
};

bool is_alike(const Affine& a, const Affine& b, double extent) {
  return (a.linear() - b.linear()).cwiseAbs().maxCoeff() <= kSameEntry * size_of(a) &&
         (a.translation() - b.translation()).norm() <= kSameEntry * extent;
}

/// From a skin's bind space to the scene.
Affine bind_space(const Skeleton& skeleton, std::span<const Affine> worlds, const SkinBinding& skin,
                  const BoundJoints& bound, std::span<const Affine> other_spaces) {
  const Affine& top_now = worlds[bound.top()];
  Affine best = top_now * inverse(bound.at(bound.top()));
  const bool is_at_rest = std::ranges::all_of(bound.joints(), [&](int32_t joint) {
    return is_alike(worlds[joint], best * bound.at(joint), bound.extent() * size_of(best));
  });
  if (is_at_rest) return best;
  std::vector<Affine> spaces{Affine::Identity(), skin.mesh_local};
  if (skin.mesh_parent != kNoJoint) spaces[1] = worlds[skin.mesh_parent] * skin.mesh_local;
  for (int32_t j = skeleton.parents[bound.top()]; j != kNoJoint; j = skeleton.parents[j]) {
    spaces.push_back(worlds[j]);
  }
  spaces.insert(spaces.end(), other_spaces.begin(), other_spaces.end());
  double best_score = 0;
  for (const Affine& space : spaces) {
    const double score = bound.score(space, top_now);
    if (!(score > best_score + kSameEntry)) continue;
    best = space;
    best_score = score;
  }
  return best;
}

void check_binding(const SkinBinding& skin, size_t joints) {
  const auto is_joint = [&](int32_t joint) { return joint >= 0 && std::cmp_less(joint, joints); };
  if (skin.bind_inverses.size() < skin.joints.size() ||
      !std::ranges::all_of(skin.joints, is_joint) ||
      (skin.mesh_parent != kNoJoint && !is_joint(skin.mesh_parent))) {
    fail("bad-rig", {"a skin has bones outside the character, or too few bind matrices."});
  }
}

}  // namespace

void move_to_bind_pose(Skeleton& skeleton, std::vector<SkinBinding> skins,
                       std::span<const Affine> other_spaces) {
  // Where skins disagree, the largest is the body.
  std::vector<std::pair<ptrdiff_t, size_t>> order(skins.size());
  for (size_t i = 0; i < skins.size(); ++i) order[i] = {-std::ssize(skins[i].joints), i};
  heap_sort(order);
  const std::vector<Affine> present = skeleton.rest_worlds();
  std::vector<std::optional<Affine>> wanted(skeleton.size());
  double extent = 0;
  for (const auto& [size, index] : order) {
    const SkinBinding& skin = skins[index];
    check_binding(skin, skeleton.size());
    const BoundJoints bound(skeleton, skin);
    if (bound.joints().empty()) continue;
    // Such as a hand with a skin of its own: it goes where the body takes it.
    int32_t anchor = bound.top();
    while (anchor != kNoJoint && !wanted[anchor]) anchor = skeleton.parents[anchor];
    const Affine space = anchor == kNoJoint
                             ? bind_space(skeleton, present, skin, bound, other_spaces)
                             : wanted[anchor].value_or(present[anchor]) * inverse(present[anchor]) *
                                   present[bound.top()] * inverse(bound.at(bound.top()));
    if (!space.matrix().allFinite()) continue;
    extent = std::max(extent, bound.extent() * size_of(space));
    for (const int32_t joint : bound.joints()) {
      if (!wanted[joint]) wanted[joint] = space * bound.at(joint);
    }
  }

  std::vector<Affine> worlds(skeleton.size());
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const int32_t parent = skeleton.parents[j];
    const Affine above = parent == kNoJoint ? Affine::Identity() : worlds[parent];
    worlds[j] = above * compose(skeleton.rest(j));
    const Affine goal = wanted[j].value_or(worlds[j]);
    const Affine local = inverse(above) * goal;
    if (is_alike(goal, worlds[j], extent) || !local.matrix().allFinite()) continue;
    skeleton.set_rest(j, with_signs_of(decompose(local), skeleton.rest(j).scale));
    worlds[j] = goal;
  }
}

}  // namespace marrow
