#include "humanoid/limbs.h"

#include <algorithm>
#include <cmath>

#include "humanoid/shortlist.h"

namespace marrow {
namespace {

constexpr size_t kKeptPairs = 24;
// How far two sides' lengths may differ, as a share of the limb. Named sides may differ more.
constexpr double kMaxUnlike = 0.25;
constexpr double kMaxNamedUnlike = 0.9;
// Two sides start at least this share of a limb apart.
constexpr double kLeastWidth = 0.02;

// Scores, in the unit of a Chain's. Each guards against one false body.
constexpr double kPerUnlike = 12;  // an arm paired with a leg, or with the spine
constexpr double kPerSize = 8;     // fingers or locks of hair, which are as even as limbs
constexpr double kPerRooting = 2;  // the body upside down: it is rooted nearer its legs
constexpr double kPerWidth = 2;    // forearms and hands as the arms
constexpr double kUnlikeEnds = 1;  // one side with a hand and one without
constexpr double kNarrow = 8;      // collars as the upper arms
constexpr double kShortArms = 10;  // hair as the arms
// A second body that is this near the best is a doubt.
constexpr double kClearLead = 1;
// Shoulders are about this many arms wide, and an arm at least this many legs long.
constexpr double kNarrowestShoulders = 0.4;
constexpr double kShortestUsualArm = 0.5;
constexpr double kWidestShoulders = 1.2;
// In legs: the bounds of a torso and of an arm, unless all four limbs are plainly named.
constexpr double kShortestPart = 0.3;
constexpr double kLongestTorso = 3;
constexpr double kLongestArm = 2.5;
// Fingers start closer together than this, in their own lengths, where limbs have a torso between.
constexpr double kShortestRigidTorso = 0.5;

struct Candidate {
  LimbPair sides;
  double shape;

  [[nodiscard]] int32_t upper(size_t side) const { return sides[side].joints[kUpper]; }
  [[nodiscard]] double length() const { return (sides[0].length() + sides[1].length()) / 2; }
  [[nodiscard]] double size() const { return (sides[0].size() + sides[1].size()) / 2; }
  [[nodiscard]] bool is_named() const {
    return sides[0].is_plainly_named && sides[1].is_plainly_named;
  }
  [[nodiscard]] double score(LimbKind kind) const {
    return shape + sides[0].names[kind] + sides[1].names[kind];
  }
  [[nodiscard]] double rank() const {
    return size() * std::max(0.05, 1 + std::max(score(kArm), score(kLeg)) / 8);
  }
  [[nodiscard]] bool is_variant_of(const Candidate& other) const {
    return (sides[0].is_variant_of(other.sides[0]) && sides[1].is_variant_of(other.sides[1])) ||
           (sides[0].is_variant_of(other.sides[1]) && sides[1].is_variant_of(other.sides[0]));
  }
};

bool are_apart(const Figure& figure, const Chain& a, const Chain& b) {
  const auto is_shared = [&](int32_t joint) {
    return joint != kNoJoint && std::ranges::count(b.joints, joint) > 0;
  };
  return !figure.contains(a.joints[kUpper], b.joints[kUpper]) &&
         !figure.contains(b.joints[kUpper], a.joints[kUpper]) &&
         std::ranges::none_of(a.joints, is_shared);
}

std::optional<Candidate> as_pair(const Figure& figure, const Chain& a, const Chain& b) {
  const bool is_named = a.is_plainly_named && b.is_plainly_named &&
                        (a.names[kArm] > a.names[kLeg]) == (b.names[kArm] > b.names[kLeg]);
  double unlike =
      std::abs(a.upper_length - b.upper_length) + std::abs(a.lower_length - b.lower_length);
  const double most = (is_named ? kMaxNamedUnlike : kMaxUnlike) * a.length();
  if (unlike > most || !are_apart(figure, a, b)) return std::nullopt;
  const int32_t first = a.joints[kUpper];
  const int32_t second = b.joints[kUpper];
  if (const int32_t fork = figure.common_ancestor(first, second); fork != kNoJoint && !is_named)
    unlike += std::abs(figure.distance(fork, first) - figure.distance(fork, second));
  if (unlike > most || !(figure.distance(first, second) > kLeastWidth * a.length()))
    return std::nullopt;
  const bool ends_alike =
      std::ranges::count(a.joints, kNoJoint) == std::ranges::count(b.joints, kNoJoint);
  return Candidate{{a, b},
                   a.shape + b.shape - kPerUnlike * std::min(unlike / a.length(), kMaxUnlike) -
                       (ends_alike ? 0 : kUnlikeEnds)};
}

/// The best few, best first.
std::vector<Candidate> mirrored_pairs(const Figure& figure, std::span<const Chain> chains) {
  std::vector<Candidate> best;
  for (size_t i = 0; i < chains.size(); ++i) {
    for (size_t k = 0; k < i; ++k) {
      const std::optional<Candidate> pair = as_pair(figure, chains[k], chains[i]);
      if (pair) shortlist(best, *pair, kKeptPairs);
    }
  }
  return best;
}

/// Zero or less for two pairs that make no body.
double body_score(const Figure& figure, const Candidate& legs, const Candidate& arms,
                  double longest) {
  for (const Chain& leg : legs.sides) {
    if (!are_apart(figure, leg, arms.sides[0]) || !are_apart(figure, leg, arms.sides[1])) return 0;
  }
  const double leg = legs.length();
  const double arm = arms.length();
  const double torso = std::min(figure.distance(legs.upper(0), arms.upper(0)),
                                figure.distance(legs.upper(0), arms.upper(1)));
  const int32_t chest = figure.common_ancestor(arms.upper(0), arms.upper(1));
  const int32_t hips =
      figure.common_ancestor(figure.common_ancestor(legs.upper(0), legs.upper(1)), chest);
  const bool is_odd = std::min(torso, arm) < kShortestPart * leg || torso > kLongestTorso * leg ||
                      arm > kLongestArm * leg ||
                      (chest == hips && torso < kShortestRigidTorso * leg);
  if (!(torso > kLeastWidth * leg) || (is_odd && !(legs.is_named() && arms.is_named()))) return 0;
  const double rooting = hips == kNoJoint ? 0
                                          : figure.distance(hips, arms.upper(0)) -
                                                figure.distance(hips, legs.upper(0));
  const double width = figure.distance(arms.upper(0), arms.upper(1)) / arm;
  return legs.score(kLeg) + arms.score(kArm) + kPerSize * (legs.size() + arms.size()) / longest +
         kPerRooting * std::clamp(rooting / torso, -1.0, 1.0) + std::max((leg - arm) / leg, -0.5) -
         kPerWidth * std::clamp(width - kWidestShoulders, 0.0, 1.0) -
         kNarrow * std::max(0.0, 1 - width / kNarrowestShoulders) -
         kShortArms * std::max(0.0, 1 - arm / leg / kShortestUsualArm);
}

}  // namespace

std::array<std::optional<LimbPair>, 2> find_limbs(const Figure& figure, RoleOverrides given,
                                                  Warnings& warnings) {
  std::array<std::optional<LimbPair>, 2> found;
  // A character may have no mesh for its legs, or only a face.
  for (const bool heeds_skin : {true, false}) {
    if (heeds_skin && !figure.knows_skin()) continue;
    const std::vector<Candidate> pairs =
        mirrored_pairs(figure, likely_chains(figure, given, heeds_skin));
    if (pairs.empty()) continue;
    const double longest = pairs[0].size();
    double best = 0;
    double second = 0;
    for (const Candidate& legs : pairs) {
      for (const Candidate& arms : pairs) {
        const double score = body_score(figure, legs, arms, longest);
        second = std::max(second, std::min(score, best));
        if (score <= best) continue;
        best = score;
        found = {arms.sides, legs.sides};
      }
    }
    if (best > 0) {
      const auto is_named = [](const auto& pair) {
        return (*pair)[0].is_plainly_named && (*pair)[1].is_plainly_named;
      };
      if (second > 0 && best - second < kClearLead && !std::ranges::all_of(found, is_named)) {
        warnings.push_back(
            {"limbs-assumed",
             "its names do not say which joints are the limbs, and others fit nearly as well. "
             "`marrow inspect` shows the choice, and a bone map corrects it."});
      }
      return found;
    }
    const double lead = pairs[0].score(kLeg) - pairs[0].score(kArm);
    if (!heeds_skin && lead != 0) found[lead > 0 ? kLeg : kArm] = pairs[0].sides;
  }
  return found;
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
