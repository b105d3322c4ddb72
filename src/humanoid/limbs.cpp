#include "humanoid/limbs.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"

namespace marrow {
namespace {

// Twist and helper joints may lie within a bone.
constexpr int kMaxJointsPerBone = 4;
constexpr size_t kKeptChains = 40;
constexpr size_t kKeptPairs = 24;
constexpr double kMaxBoneRatio = 2.2;
constexpr double kNameWeight = 0.4;
constexpr double kSizeWeight = 4;

constexpr std::string_view kLegWords =
    "leg thigh femur hip knee shin calf tibia foot ankle 足 ひざ";
constexpr std::string_view kArmWords = "arm shldr humerus elbow radius hand wrist 腕 ひじ 手";
constexpr std::string_view kNoLimbWords =
    "twist roll ik pole target hair skirt wing tail thumb index middle ring pinky finger toe";

struct Chain {
  int32_t upper, lower, end;
  double upper_length, lower_length;
  double score;

  [[nodiscard]] double length() const { return upper_length + lower_length; }
  [[nodiscard]] double rank() const { return length() * std::max(0.05, 1 + score / 4); }
};

struct ChainPair {
  Chain first, second;
  double score;
  double leg_votes = 0;

  [[nodiscard]] double rank() const { return first.length() * std::max(0.05, 1 + score / 8); }
};

/// Keeps the `count` best, best first.
template <class Item>
void keep_best(std::vector<Item>& best, size_t count, const Item& item) {
  best.push_back(item);
  for (size_t i = best.size() - 1; i > 0 && best[i].rank() > best[i - 1].rank(); --i) {
    std::swap(best[i], best[i - 1]);
  }
  if (best.size() > count) best.pop_back();
}

/// What speaks against the joints from `top` to `bottom` being one straight, rigid bone.
double bone_penalty(const Figure& figure, int32_t top, int32_t bottom, double length) {
  double penalty = 0;
  double path = 0;
  for (int32_t node = bottom; node != top; node = figure.parent(node)) {
    const int32_t above = figure.parent(node);
    const double step = figure.distance(above, node);
    path += step;
    if (above == top) break;
    const bool helper = step < 0.02 * length || figure.distance(top, above) < 0.02 * length ||
                        figure.named(above, "twist roll");
    // Fingers branch from a hand, not from within a bone.
    penalty += (helper ? 0.1 : 0.5) +
               0.6 * static_cast<double>(std::min<size_t>(figure.children(above).size(), 3)) - 0.6;
  }
  return penalty + 6 * (path / length - 1);
}

/// What a joint's name says for its being each of a limb's three joints.
using NameScores = std::array<double, 3>;

NameScores name_scores(const Figure& figure, int32_t joint) {
  constexpr std::array<std::string_view, 3> kWords{
      "thigh femur upleg upperleg uparm upperarm humerus",
      "knee shin calf tibia lowerleg elbow forearm lowerarm radius", "foot ankle hand wrist"};
  NameScores scores;
  scores.fill(-kNameWeight * figure.named(joint, kNoLimbWords));
  for (size_t i = 0; i < scores.size(); ++i)
    scores[i] += kNameWeight * figure.named(joint, kWords[i]);
  return scores;
}

std::vector<Chain> likely_chains(const Figure& figure) {
  std::vector<NameScores> names(figure.joint_count());
  for (int32_t j = 0; j < figure.joint_count(); ++j) names[j] = name_scores(figure, j);
  std::vector<Chain> best;
  const auto for_ancestors = [&](int32_t joint, FunctionRef<void(int32_t)> visit) {
    for (int i = 0; i < kMaxJointsPerBone && figure.parent(joint) != kNoJoint; ++i) {
      joint = figure.parent(joint);
      visit(joint);
    }
  };
  for (int32_t end = 0; end < figure.joint_count(); ++end) {
    for_ancestors(end, [&](int32_t lower) {
      const double lower_length = figure.distance(lower, end);
      // A hand or a foot is shorter than the bone that carries it.
      const double beyond = figure.reach(end) / lower_length;
      if (!(beyond < 2.5) || std::ranges::count(figure.children(figure.parent(end)), end) == 0)
        return;
      const double lower_penalty = bone_penalty(figure, lower, end, lower_length);
      for_ancestors(lower, [&](int32_t upper) {
        Chain chain{upper, lower, end, figure.distance(upper, lower), lower_length, 0};
        const double ratio =
            std::max(chain.upper_length / lower_length, lower_length / chain.upper_length);
        if (!(ratio < kMaxBoneRatio)) return;
        chain.score = names[upper][0] + names[lower][1] + names[end][2] - 2 * (ratio - 1) -
                      2 * std::max(0.0, beyond - 1) - lower_penalty;
        if (best.size() == kKeptChains && chain.rank() <= best.back().rank()) return;
        chain.score -= bone_penalty(figure, upper, lower, chain.upper_length);
        keep_best(best, kKeptChains, chain);
      });
    });
  }
  return best;
}

bool apart(const Figure& figure, const Chain& a, const Chain& b) {
  const int32_t fork = figure.common_ancestor(a.upper, b.upper);
  return fork != kNoJoint && fork != a.upper && fork != b.upper;
}

std::vector<ChainPair> mirrored_pairs(const Figure& figure) {
  const std::vector<Chain> chains = likely_chains(figure);
  std::vector<ChainPair> best;
  for (size_t i = 0; i < chains.size(); ++i) {
    for (size_t k = 0; k < i; ++k) {
      const Chain& a = chains[k];
      const Chain& b = chains[i];
      if (!apart(figure, a, b)) continue;
      const int32_t fork = figure.common_ancestor(a.upper, b.upper);
      const double unlike =
          (std::abs(a.upper_length - b.upper_length) + std::abs(a.lower_length - b.lower_length) +
           std::abs(figure.distance(fork, a.upper) - figure.distance(fork, b.upper))) /
          a.length();
      const bool beside = figure.distance(a.upper, b.upper) > 0.02 * a.length();
      if (unlike < 0.25 && beside)
        keep_best(best, kKeptPairs, {a, b, a.score + b.score - 12 * unlike});
    }
  }
  return best;
}

/// How much more the pair's names say leg than arm.
double leg_votes(const Figure& figure, const ChainPair& pair) {
  int votes = 0;
  for (const int32_t joint : {pair.first.upper, pair.first.lower, pair.first.end}) {
    votes += figure.named(joint, kLegWords) - figure.named(joint, kArmWords);
  }
  return votes * kNameWeight;
}

void set_legs(Humanoid& body, const ChainPair& pair) {
  for (size_t s = 0; s < 2; ++s) {
    const Chain& chain = s == 0 ? pair.first : pair.second;
    body.sides[s].upper_leg = chain.upper;
    body.sides[s].lower_leg = chain.lower;
    body.sides[s].foot = chain.end;
  }
}

void set_arms(Humanoid& body, const ChainPair& pair) {
  for (size_t s = 0; s < 2; ++s) {
    const Chain& chain = s == 0 ? pair.first : pair.second;
    body.sides[s].upper_arm = chain.upper;
    body.sides[s].lower_arm = chain.lower;
    body.sides[s].hand = chain.end;
  }
}

std::optional<double> body_score(const Figure& figure, const ChainPair& legs, const ChainPair& arms,
                                 double longest) {
  for (const Chain& leg : {legs.first, legs.second}) {
    if (!apart(figure, leg, arms.first) || !apart(figure, leg, arms.second)) return std::nullopt;
  }
  const double leg = legs.first.length();
  const double arm = arms.first.length();
  const double torso = figure.distance(legs.first.upper, arms.first.upper);
  if (torso < 0.3 * leg || torso > 3 * leg || arm < 0.3 * leg || arm > 2.5 * leg)
    return std::nullopt;
  const int32_t pelvis = figure.common_ancestor(legs.first.upper, legs.second.upper);
  const int32_t chest = figure.common_ancestor(arms.first.upper, arms.second.upper);
  const int32_t hips = figure.common_ancestor(pelvis, chest);
  // A body is rooted nearer its legs, and has a torso between its limbs, as a hand's fingers do
  // not.
  const double rooted =
      figure.distance(hips, arms.first.upper) - figure.distance(hips, legs.first.upper);
  if (chest == hips && torso < 0.5 * leg) return std::nullopt;
  // Shoulders are about as wide as an arm is long, at most.
  const double too_wide =
      std::max(0.0, figure.distance(arms.first.upper, arms.second.upper) / arm - 1.2);
  return legs.score + arms.score - 2 * too_wide + 2 * kSizeWeight * (leg + arm) / longest +
         2 * rooted / torso + (leg - arm) / leg + legs.leg_votes - arms.leg_votes;
}

/// 1 if the names say that `first` is the left one, -1 for the right, 0 if they do not say.
int side_by_names(const Figure& figure, int32_t first, int32_t second) {
  const auto [a, b] = std::ranges::mismatch(figure.name(first), figure.name(second));
  if (a != figure.name(first).end() && b != figure.name(second).end()) {
    if (*a == 'l' && *b == 'r') return 1;
    if (*a == 'r' && *b == 'l') return -1;
  }
  return figure.named(first, "左") - figure.named(first, "右");
}

/// Positive if knees and feet point the way that the body faces with its sides as they are now.
double side_by_shape(const Figure& figure, const Humanoid& body) {
  return mean_over(figure.samples(), [&](const Pose& pose) {
    const Vec3 left = unit(hip_line(body, pose));
    double evidence = 0;
    for (const BodySide& side : body.sides) {
      const Vec3 shin = unit(pose.from_to(side.lower_leg, side.foot));
      evidence += left.dot(cross(unit(pose.from_to(side.upper_leg, side.lower_leg)), shin));
      int32_t tip = side.foot;
      while (figure.furthest_child(tip) != kNoJoint) tip = figure.furthest_child(tip);
      evidence += left.dot(cross(unit(pose.from_to(side.foot, tip)), shin));
    }
    return evidence / 2;
  });
}

void settle_sides(const Figure& figure, ChainPair legs, ChainPair arms, Humanoid& body,
                  Warnings& warnings) {
  constexpr double kClearShape = 0.25;
  set_legs(body, legs);
  set_arms(body, arms);
  const double shape = side_by_shape(figure, body);
  const int names = side_by_names(figure, legs.first.upper, legs.second.upper);
  double first_is_left = names != 0 && std::abs(shape) < kClearShape ? names : shape;
  if (std::abs(first_is_left) < 1e-3) first_is_left = hip_line(body, figure.rest()).x();
  if (first_is_left * names < 0) {
    warnings.push_back({"sides-swapped",
                        "the joints named left are on the body's right, so the "
                        "file may be mirrored. Its shape was believed."});
  }
  if (first_is_left < 0) std::swap(legs.first, legs.second);
  set_legs(body, legs);
  const auto aligned = [&](const Pose& p) { return hip_line(body, p).dot(shoulder_line(body, p)); };
  if (mean_over(figure.samples(), aligned) < 0) std::swap(arms.first, arms.second);
  set_arms(body, arms);
}

}  // namespace

Humanoid find_limbs(const Figure& figure, Warnings& warnings) {
  std::vector<ChainPair> pairs = mirrored_pairs(figure);
  for (ChainPair& pair : pairs) pair.leg_votes = leg_votes(figure, pair);
  Humanoid body;
  if (pairs.empty()) return body;
  const ChainPair* best_legs = nullptr;
  const ChainPair* best_arms = nullptr;
  double best = 0;
  for (const ChainPair& legs : pairs) {
    for (const ChainPair& arms : pairs) {
      const double score = body_score(figure, legs, arms, pairs[0].first.length()).value_or(0);
      if (score <= best) continue;
      best = score;
      best_legs = &legs;
      best_arms = &arms;
    }
  }
  if (best_legs != nullptr) {
    settle_sides(figure, *best_legs, *best_arms, body, warnings);
  } else if (const double votes = pairs[0].leg_votes; votes != 0) {
    ChainPair only = pairs[0];
    if (side_by_names(figure, only.first.upper, only.second.upper) < 0)
      std::swap(only.first, only.second);
    (votes > 0 ? set_legs : set_arms)(body, only);
  }
  return body;
}

Vec3 torso_vector(const Humanoid& body, const Pose& pose) {
  const auto& [left, right] = body.sides;
  return (pose.from_to(left.upper_leg, left.upper_arm) +
          pose.from_to(right.upper_leg, right.upper_arm)) /
         2;
}

Vec3 hip_line(const Humanoid& body, const Pose& pose) {
  return pose.from_to(body.sides[1].upper_leg, body.sides[0].upper_leg);
}

Vec3 shoulder_line(const Humanoid& body, const Pose& pose) {
  return pose.from_to(body.sides[1].upper_arm, body.sides[0].upper_arm);
}

}  // namespace marrow
