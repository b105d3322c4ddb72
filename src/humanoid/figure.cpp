#include "humanoid/figure.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

// A share of its distance from its parent.
constexpr double kAtOrigin = 0.01;

[[gnu::always_inline]] inline uint32_t letter_bit(char c) {
  return 1U << (static_cast<unsigned char>(c) % 32U);
}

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
    uint32_t letters = 0;
    for (char& c : name) {
      if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
      letters |= letter_bit(c);
    }
    letters_.push_back(letters);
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
  const char* start = words.data();
  const char* const end = start + words.size();
  uint32_t letters = 0;
  for (const char* at = start; at <= end; ++at) {
    if (at < end && *at != ' ') {
      letters |= letter_bit(*at);
      continue;
    }
    // Most words have a letter that the name lacks, which saves searching for them.
    if ((letters & ~letters_[node]) == 0 &&
        names_[node].find(start, 0, at - start) != std::string::npos)
      return true;
    start = at + 1;
    letters = 0;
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
