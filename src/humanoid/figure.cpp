#include "humanoid/figure.h"

#include <algorithm>

#include "base/rotation.h"

namespace marrow {
namespace {

// A share of its distance from its parent.
constexpr double kAtOrigin = 0.01;

void add_end_sites(const Skeleton& skeleton, Pose& pose) {
  for (const EndSite& site : skeleton.end_sites) {
    pose.rotations.push_back(Quat(pose.rotations[site.parent]));
    pose.positions.push_back(pose.positions[site.parent] +
                             rotate(pose.rotations.back(), site.offset));
  }
}

}  // namespace

Figure::Figure(const Skeleton& skeleton, Pose rest, std::vector<Pose> samples)
    : joint_count_(static_cast<int32_t>(skeleton.size())),
      names_(skeleton.names),
      parents_(skeleton.parents),
      rest_(std::move(rest)),
      samples_(std::move(samples)) {
  for (const EndSite& site : skeleton.end_sites) parents_.push_back(site.parent);
  add_end_sites(skeleton, rest_);
  for (Pose& pose : samples_) add_end_sites(skeleton, pose);
  names_.resize(parents_.size());
  for (std::string& name : names_) {
    for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  children_.resize(parents_.size());
  reach_.resize(parents_.size());
  furthest_.resize(parents_.size(), kNoJoint);
  for (auto node = static_cast<int32_t>(parents_.size()) - 1; node >= 0; --node) {
    const int32_t above = parents_[node];
    if (above == kNoJoint) continue;
    const double length = distance(above, node);
    if (reach_[node] == 0 && rest_.positions[node].norm() < kAtOrigin * length) continue;
    children_[above].push_back(node);
    if (length + reach_[node] < reach_[above]) continue;
    reach_[above] = length + reach_[node];
    furthest_[above] = node;
  }
}

double Figure::distance(int32_t a, int32_t b) const {
  return mean_over(samples_, [&](const Pose& pose) { return pose.from_to(a, b).norm(); });
}

bool Figure::contains(int32_t top, int32_t node) const {
  return top == node || is_ancestor(parents_, top, node);
}

int32_t Figure::common_ancestor(int32_t a, int32_t b) const {
  while (a != b) {
    int32_t& later = a > b ? a : b;
    later = parents_[later];
  }
  return a;
}

std::vector<int32_t> Figure::between(int32_t top, int32_t bottom) const {
  std::vector<int32_t> path;
  for (int32_t node = parents_[bottom]; node > top; node = parents_[node]) path.push_back(node);
  std::ranges::reverse(path);
  return path;
}

bool Figure::named(int32_t node, std::string_view words) const {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    if (names_[node].find(word) != std::string::npos) return true;
    words.remove_prefix(std::min(word.size() + 1, words.size()));
  }
  return false;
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
