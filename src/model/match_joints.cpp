#include "model/match_joints.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/rotation.h"

namespace marrow {
namespace {

// A share of the longer of two bones, or of the longest of all for bones of almost no length.
constexpr double kSameBone = 0.02;
constexpr double kNoLength = 0.05;
constexpr double kContraryCosine = 0.9;  // 26 degrees
constexpr double kSameRest = 1e-6;
// With fewer of its joints matched, a clip was made for something else.
constexpr double kMatchedShare = 0.5;
// Deeper look-ahead than this tells no two candidates apart in a real skeleton.
constexpr int kLookAhead = 8;

class Matcher {
 public:
  Matcher(const Skeleton& source, const Skeleton& target, const MatchHints& hints)
      : source_(source), target_(target), hints_(hints), source_children_(source.size()) {
    std::map<std::string, std::vector<int32_t>> by_name;
    for (int32_t node = 0; node < std::ssize(target.parents); ++node) {
      const std::string name = sanitised(target.names[node]);
      by_name[name].push_back(node);
      const std::string alias = hints.aliases.empty() ? "" : sanitised(hints.aliases[node]);
      if (!alias.empty() && alias != name) by_name[alias].push_back(node);
    }
    for (int32_t joint = 0; joint < std::ssize(source.parents); ++joint) {
      candidates_.push_back(by_name[sanitised(source.names[joint])]);
      if (source.parents[joint] != kNoJoint)
        source_children_[source.parents[joint]].push_back(joint);
    }
  }

  std::vector<int32_t> match() {
    std::vector<int32_t> nodes;
    std::vector<bool> is_taken(target_.size());
    for (int32_t joint = 0; joint < std::ssize(source_.parents); ++joint) {
      const int32_t parent =
          source_.parents[joint] == kNoJoint ? kNoJoint : nodes[source_.parents[joint]];
      int32_t best = kNoJoint;
      std::pair best_rank(-1, 0.0);
      for (const int32_t node : candidates_[joint]) {
        if (is_taken[node]) continue;
        const int nearness = parent == kNoJoint                           ? 0
                             : target_.parents[node] == parent            ? 2
                             : is_ancestor(target_.parents, parent, node) ? 1
                                                                          : 0;
        if (nearness < best_rank.first) continue;
        const std::pair rank(nearness,
                             candidates_[joint].size() > 1 ? likeness(joint, node, kLookAhead) : 0);
        if (rank <= best_rank) continue;
        best = node;
        best_rank = rank;
      }
      if (best != kNoJoint) is_taken[best] = true;
      nodes.push_back(best);
    }
    return nodes;
  }

 private:
  /// Grows with the descendants that match, and with how alike their offsets are.
  // NOLINTNEXTLINE(misc-no-recursion): kLookAhead bounds it.
  [[nodiscard]] double likeness(int32_t joint, int32_t node, int depth) const {
    const Vec3& offset = source_.offsets[joint];
    const double size = offset.norm() + target_.offsets[node].norm();
    double score = 2 - (size > 0 ? (offset - target_.offsets[node]).norm() / size : 0);
    if (target_.names[node] == source_.names[joint]) score += 1;
    if (!hints_.is_bone.empty() && hints_.is_bone[node] != 0) score += 0.1;
    for (const int32_t child : source_children_[joint]) {
      double best = 0;
      for (const int32_t match : candidates_[child]) {
        if (depth == 0 || target_.parents[match] != node) continue;
        best = std::max(best, likeness(child, match, depth - 1));
      }
      score += best;
    }
    return score;
  }

  const Skeleton& source_;
  const Skeleton& target_;
  const MatchHints& hints_;
  std::vector<std::vector<int32_t>> source_children_;
  std::vector<std::vector<int32_t>> candidates_;
};

/// Joints whose place is part of the motion, and so says nothing of the skeleton.
std::vector<bool> travellers(const Clip& clip) {
  std::vector<bool> travels(clip.skeleton.size());
  const size_t tracks = clip.translated_joints.size();
  for (size_t i = 0; i < clip.translations.size(); ++i) {
    const int32_t joint = clip.translated_joints[i % tracks];
    const Vec3& offset = clip.skeleton.offsets[joint];
    if ((clip.translations[i] - offset).norm() > kSameBone * offset.norm()) travels[joint] = true;
  }
  return travels;
}

/// Whether what holds the topmost matched joints turns and scales them alike on both sides.
bool hangs_alike(const Skeleton& source, const Skeleton& target, std::span<const int32_t> nodes) {
  const auto holder = [](const Skeleton& skeleton, std::span<const Affine> worlds, int32_t joint) {
    const int32_t parent = skeleton.parents[joint];
    return parent == kNoJoint ? Mat3::Identity().eval() : Mat3(worlds[parent].linear());
  };
  const auto top = std::ranges::find_if(nodes, [](int32_t node) { return node != kNoJoint; });
  // A clip that drives the target's own root brings its placement with it.
  if (target.parents[*top] == kNoJoint) return true;
  // The target's root is where its user has put it.
  Skeleton unplaced = target;
  unplaced.set_rest(0, {});
  const Mat3 own = holder(source, source.rest_worlds(), static_cast<int32_t>(top - nodes.begin()));
  return own.isApprox(holder(target, unplaced.rest_worlds(), *top), kSameBone) ||
         own.isApprox(holder(target, target.rest_worlds(), *top), kSameBone);
}

Fit fit_of(const Clip& clip, const Skeleton& target, std::span<const int32_t> nodes) {
  const Skeleton& source = clip.skeleton;
  const std::vector<bool> travels = travellers(clip);
  std::vector<std::pair<Vec3, Vec3>> bones;
  double longest = 0;
  for (size_t j = 0; j < source.size(); ++j) {
    const int32_t parent = source.parents[j];
    if (nodes[j] == kNoJoint || travels[j] || parent == kNoJoint || nodes[parent] == kNoJoint)
      continue;
    bones.emplace_back(source.offsets[j], target.offsets[nodes[j]]);
    longest = std::max(longest, source.offsets[j].norm());
  }
  size_t differing = 0;
  size_t contrary = 0;
  for (const auto& [own, theirs] : bones) {
    const double length = std::max({own.norm(), theirs.norm(), kNoLength * longest});
    differing += (own - theirs).norm() > kSameBone * length ? 1 : 0;
    const bool has_way = own.norm() > kNoLength * longest && theirs.norm() > 0;
    contrary += has_way && unit(own).dot(unit(theirs)) < kContraryCosine ? 1 : 0;
  }
  // Any two rigs of one family have a collar or a thumb that runs another way.
  if (contrary * 4 > bones.size()) return Fit::kContrary;
  const double unmatched = static_cast<double>(std::ranges::count(nodes, kNoJoint));
  const bool is_same = differing == 0 && !bones.empty() &&
                       unmatched <= (1 - kMatchedShare) * static_cast<double>(nodes.size()) &&
                       hangs_alike(source, target, nodes);
  return is_same ? Fit::kSame : Fit::kUnproven;
}

/// As a scene's own clips are: its first nodes, name for name and rest for rest.
bool is_start_of(const Skeleton& source, const Skeleton& target) {
  if (source.size() > target.size()) return false;
  for (size_t j = 0; j < source.size(); ++j) {
    if (source.names[j] != target.names[j] || source.parents[j] != target.parents[j] ||
        !compose(source.rest(j)).isApprox(compose(target.rest(j)), kSameRest)) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::string sanitised(std::string name) {
  std::erase_if(name,
                [](char c) { return std::string_view("[].:/").find(c) != std::string_view::npos; });
  std::ranges::replace_if(name, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }, '_');
  return name;
}

JointMatch match_joints(const Clip& clip, const Skeleton& target, const MatchHints& hints) {
  if (is_start_of(clip.skeleton, target)) {
    JointMatch same{std::vector<int32_t>(clip.skeleton.size()), Fit::kSame};
    std::iota(same.nodes.begin(), same.nodes.end(), 0);
    return same;
  }
  std::vector<int32_t> nodes = Matcher(clip.skeleton, target, hints).match();
  const Fit fit = fit_of(clip, target, nodes);
  return {std::move(nodes), fit};
}

}  // namespace marrow
