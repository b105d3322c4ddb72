#include "humanoid/figure.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/rotation.h"

namespace marrow {
namespace {

// A share of its distance from its parent.
constexpr double kAtOrigin = 0.01;

void add_node(Pose& pose, int32_t parent, const Vec3& offset) {
  pose.rotations.push_back(Quat(pose.rotations[parent]));
  pose.positions.push_back(pose.positions[parent] + rotate(pose.rotations.back(), offset));
}

}  // namespace

Figure::Figure(Skeleton skeleton, Pose rest, std::vector<Pose> samples, std::vector<Box3> boxes)
    : skeleton_(std::move(skeleton)),
      own_joints_(joint_count()),
      names_(read_names(skeleton_.names)),
      rest_(std::move(rest)),
      samples_(std::move(samples)),
      boxes_(std::move(boxes)) {
  link_nodes();
}

void Figure::add_joints(std::span<const StandIn> stand_ins) {
  if (stand_ins.empty()) return;
  const auto extend = [&](Pose& pose) {
    pose.rotations.resize(skeleton_.size());
    pose.positions.resize(skeleton_.size());
    for (const StandIn& each : stand_ins) add_node(pose, each.parent, each.offset);
  };
  extend(rest_);
  for (Pose& pose : samples_) extend(pose);
  for (const StandIn& each : stand_ins) skeleton_.parents.push_back(each.parent);
  known_distances_ = {};
  link_nodes();
}

std::string Figure::label(int32_t joint) const {
  const bool is_named = joint < std::ssize(skeleton_.names) && !skeleton_.names[joint].empty();
  return is_named ? quote(skeleton_.names[joint]) : join({"joint ", joint});
}

void Figure::link_nodes() {
  parents_ = skeleton_.parents;
  for (const EndSite& site : skeleton_.end_sites) {
    parents_.push_back(site.parent);
    add_node(rest_, site.parent, site.offset);
    for (Pose& pose : samples_) add_node(pose, site.parent, site.offset);
  }
  names_.resize(parents_.size());
  children_.assign(parents_.size(), {});
  reach_.assign(parents_.size(), 0);
  furthest_.assign(parents_.size(), kNoJoint);
  is_idle_.assign(parents_.size(), knows_skin());
  for (auto node = static_cast<int32_t>(parents_.size()) - 1; node >= 0; --node) {
    if (has_skin(node) || is_stand_in(node)) is_idle_[node] = false;
    const int32_t above = parents_[node];
    if (above == kNoJoint) continue;
    if (!is_idle_[node]) is_idle_[above] = false;
    const double length = distance(above, node);
    if (reach_[node] == 0 && rest_.positions[node].norm() < kAtOrigin * length &&
        !is_stand_in(node)) {
      continue;
    }
    children_[above].push_back(node);
    if (length + reach_[node] < reach_[above]) continue;
    reach_[above] = length + reach_[node];
    furthest_[above] = node;
  }
}

Box3 Figure::box(int32_t joint) const {
  return joint >= 0 && joint < std::ssize(boxes_) ? boxes_[joint] : Box3();
}

double Figure::distance(int32_t a, int32_t b) const {
  KnownDistance& known = known_distances_[static_cast<size_t>(a * 73 + b) % kKnownDistances];
  if (known.a == a && known.b == b) return known.distance;
  // In plain numbers: built for size, Eigen would call out for each.
  double sum = 0;
  for (const Pose& pose : samples_) {
    const double* from = pose.positions[a].data();
    const double* to = pose.positions[b].data();
    const double x = to[0] - from[0];
    const double y = to[1] - from[1];
    const double z = to[2] - from[2];
    sum += std::sqrt(x * x + y * y + z * z);
  }
  known = {a, b, sum / static_cast<double>(samples_.size())};
  return known.distance;
}

bool Figure::contains(int32_t top, int32_t node) const {
  return top == node || is_ancestor(parents_, top, node);
}

int32_t Figure::common_ancestor(int32_t a, int32_t b) const {
  while (a != b && a != kNoJoint && b != kNoJoint) {
    int32_t& later = a > b ? a : b;
    later = parents_[later];
  }
  return std::min(a, b);
}

std::vector<int32_t> Figure::between(int32_t top, int32_t bottom) const {
  std::vector<int32_t> path;
  for (int32_t node = parents_[bottom]; node > top; node = parents_[node]) path.push_back(node);
  std::ranges::reverse(path);
  return path;
}

double mean_over(std::span<const Pose> poses, FunctionRef<double(const Pose&)> measure) {
  double sum = 0;
  for (const Pose& pose : poses) sum += measure(pose);
  return sum / static_cast<double>(poses.size());
}

Vec3 mean_in_frame(std::span<const Pose> poses, int32_t joint,
                   FunctionRef<Vec3(const Pose&)> vector) {
  Vec3 sum = Vec3::Zero();
  for (const Pose& pose : poses) sum += rotate(pose.rotations[joint].conjugate(), vector(pose));
  return sum / static_cast<double>(poses.size());
}

}  // namespace marrow
