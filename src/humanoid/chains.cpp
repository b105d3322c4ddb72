#include "humanoid/chains.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "humanoid/shortlist.h"
#include "humanoid/tips.h"

namespace marrow {
namespace {

// Twist and helper joints may lie within a bone.
constexpr int kMaxJointsPerBone = 5;
constexpr size_t kKeptChains = 40;
// Between a limb's two bones. Pose estimators give a plainly named limb far stranger lengths.
constexpr double kMaxBoneRatio = 2.2;
constexpr double kMaxNamedBoneRatio = 6;
// A hand or a foot is shorter than this many of the bone that carries it. A spine's is not.
constexpr double kMaxBeyondEnd = 2.8;
constexpr double kUsualEnd = 0.8;
// As a share of the likeliest limb.
constexpr double kShortestLimb = 0.18;
// Joints this near, as a share of the limb, are at one place.
constexpr double kSamePlace = 0.02;

// Penalties, each against one way of being taken for a limb.
constexpr double kPerUnevenBone = 2;    // a collar and an upper arm
constexpr double kPerLongEnd = 3;       // a chain that stops one joint short
constexpr double kPerBend = 6;          // two bones with a true joint between them
constexpr double kPerInnerJoint = 0.5;  // the same, lying straight
constexpr double kPerInnerHelper = 0.1;
constexpr double kPerInnerBranch = 0.6;  // a hand within a "bone"
constexpr double kOneOfAFan = 2.5;       // one finger of several, as the hand
constexpr double kOtherPart = 2;         // fingers, hair and skirts, by name
constexpr double kHelperJoint = 0.4;     // a twist bone or a control, by name
constexpr double kLooseJoint = 0.4;      // a joint from elsewhere in the tree
constexpr double kMeasuredTip = 1.5;     // a shin and a foot, as a leg with no foot
constexpr double kGuessedTip = 2.5;
constexpr double kSingleBone = 4;          // any long bone
constexpr double kMostOddnessOfNamed = 2;  // so that plain names are not outvoted

// What is left of a name on a control or a helper, and on the second bone of a split part.
constexpr double kHelperNameShare = 0.3;
constexpr double kRepeatedNameShare = 0.3;
constexpr double kGivenRole = 30;
// The least that a limb's names must be worth on average to be plain: "UpLeg", "Leg" and "Foot".
constexpr double kPlainAverage = 1.6;

using NameWorth = std::array<std::array<double, 3>, 2>;

/// Penalty for the joints from `top` to `bottom` being one straight, rigid bone.
double bone_penalty(const Figure& figure, int32_t top, int32_t bottom, double length) {
  if (!figure.contains(top, bottom)) return kLooseJoint;
  double penalty = 0;
  double path = 0;
  for (int32_t node = bottom; node != top; node = figure.parent(node)) {
    const int32_t above = figure.parent(node);
    const double step = figure.distance(above, node);
    path += step;
    if (above == top) break;
    const bool is_helper = std::min(step, figure.distance(top, above)) < kSamePlace * length ||
                           figure.name(above).is_helper;
    const auto branches = static_cast<double>(std::min<size_t>(figure.children(above).size(), 3));
    penalty += (is_helper ? kPerInnerHelper : kPerInnerJoint) + kPerInnerBranch * (branches - 1);
  }
  return penalty + kPerBend * (path / length - 1);
}

class ChainSearch {
 public:
  ChainSearch(const Figure& figure, RoleOverrides given, bool heeds_skin)
      : figure_(figure), heeds_skin_(heeds_skin), worth_(figure.joint_count()) {
    for (int32_t joint = 0; joint < figure.joint_count(); ++joint) {
      weigh_name(joint);
      end_lengths_.push_back(reach_of_flesh(figure, joint));
    }
    for (size_t slot = 0; slot < 12 && !given.empty(); ++slot) {
      const auto kind = static_cast<LimbKind>(slot / 3 % 2);
      const int32_t joint = given[limb_role(slot / 6, kind, slot % 3)];
      if (joint >= 0) worth_[joint][kind][slot % 3] = kGivenRole;
    }
  }

  std::vector<Chain> run() && {
    for (int32_t joint = 0; joint < figure_.joint_count(); ++joint) {
      for_ancestors(joint, [&](int32_t lower) {
        if (std::ranges::count(figure_.children(figure_.parent(joint)), joint) > 0)
          try_uppers(lower, joint);
      });
      if (is_passed_over(joint)) continue;
      if (const int32_t end = loose_partner(joint, kLower, kEnd); end != kNoJoint) {
        try_uppers(joint, end);
      } else if (const int32_t met = skinned_end(joint); met != kNoJoint) {
        try_uppers(joint, met);
      }
      if (figure_.name(joint).is_other_part) continue;
      try_uppers(joint, kNoJoint);
      try_single_bone(joint);
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool is_passed_over(int32_t joint) const {
    return heeds_skin_ && figure_.is_idle(joint);
  }

  /// A control that moves the mesh, as an IK foot may, is a bone like any other.
  [[nodiscard]] bool is_helper(int32_t joint) const {
    const JointName& name = figure_.name(joint);
    return name.is_helper || (name.is_control && !figure_.has_skin(joint));
  }

  /// Whether two joints of one name are halves of a bone. If not, the first only leads to it.
  [[nodiscard]] bool runs_on(int32_t first, int32_t second) const {
    const int32_t next = figure_.furthest_child(second);
    if (next == kNoJoint) return true;
    const double before = figure_.distance(first, second);
    return before + figure_.distance(second, next) - figure_.distance(first, next) <= 0.3 * before;
  }

  void weigh_name(int32_t joint) {
    const int32_t parent = figure_.parent(joint);
    for (const LimbKind kind : {kArm, kLeg}) {
      for (const LimbJoint part : {kUpper, kLower, kEnd}) {
        double& worth = worth_[joint][kind][part] = figure_.name(joint).limb[kind][part];
        if (is_helper(joint)) worth *= kHelperNameShare;
        if (parent == kNoJoint || is_helper(parent)) continue;
        const JointName& above = figure_.name(parent);
        const bool is_repeated = worth == kPlainName ? above.limb[kind][part] == kPlainName
                                                     : worth > 0 && part == kUpper &&
                                                           above.text == figure_.name(joint).text;
        if (is_repeated)
          (part != kUpper || runs_on(parent, joint) ? worth : worth_[parent][kind][part]) *=
              kRepeatedNameShare;
      }
    }
  }

  void for_ancestors(int32_t joint, FunctionRef<void(int32_t)> visit) const {
    for (int i = 0; i < kMaxJointsPerBone && figure_.parent(joint) != kNoJoint; ++i) {
      joint = figure_.parent(joint);
      if (!is_passed_over(joint)) visit(joint);
    }
  }

  /// If `joint` is named as a limb's `own` part: the nearest joint that is named as its `other`,
  /// unless the tree joins the two already.
  [[nodiscard]] int32_t loose_partner(int32_t joint, LimbJoint own, LimbJoint other) const {
    const LimbKind kind = worth_[joint][kArm][own] > worth_[joint][kLeg][own] ? kArm : kLeg;
    if (worth_[joint][kind][own] < 1) return kNoJoint;
    int32_t nearest = kNoJoint;
    double least = INFINITY;
    for (int32_t j = 0; j < figure_.joint_count(); ++j) {
      if (worth_[j][kind][other] < (other == kEnd ? kPlainName : 1) || is_passed_over(j)) continue;
      if (j != joint && (figure_.contains(j, joint) || figure_.contains(joint, j))) return kNoJoint;
      const double distance = figure_.distance(joint, j);
      // The same joint of the other side is often the nearest of all.
      if (j == joint || side_by_names(figure_.name(j), figure_.name(joint)) != 0 ||
          distance >= least)
        continue;
      nearest = j;
      least = distance;
    }
    return nearest;
  }

  /// The bone that goes on where this one's mesh ends, though it hangs elsewhere.
  [[nodiscard]] int32_t skinned_end(int32_t lower) const {
    if (!figure_.has_skin(lower) || figure_.name(lower).is_other_part ||
        is_too_short(4 * end_lengths_[lower]))
      return kNoJoint;
    const auto is_last = [&](int32_t child) { return figure_.reach(child) == 0; };
    if (!std::ranges::all_of(figure_.children(lower), is_last)) return kNoJoint;
    const int32_t end = joint_at_tip(figure_, lower, tip_of(figure_, lower, kNoJoint));
    // A finger or a lock of hair may end beside another, but that one's parent is near it.
    const bool is_loose = end != kNoJoint && (figure_.parent(end) == kNoJoint ||
                                              !figure_.has_skin(figure_.parent(end)));
    return is_loose ? end : kNoJoint;
  }

  [[nodiscard]] bool is_too_short(double length) const {
    return !best_.empty() && length < kShortestLimb * best_[0].length();
  }

  /// Most chains are in fingers and hair, too small or too uneven to be worth weighing.
  [[nodiscard]] bool is_hopeless(const std::array<int32_t, 3>& joints, double upper,
                                 double lower) const {
    const auto worth = [&](LimbKind kind) {
      return worth_[joints[kUpper]][kind][kUpper] + worth_[joints[kLower]][kind][kLower] +
             worth_[joints[kEnd]][kind][kEnd];
    };
    const double names = std::max(worth(kArm), worth(kLeg));
    const bool is_odd = std::max(upper, lower) > kMaxBoneRatio * std::min(upper, lower) ||
                        is_too_short(upper + lower);
    if (is_odd && names < 3 * kPlainAverage) return true;
    return Chain::rank_of(upper + lower * (1 + kUsualEnd), names) <= least_rank_;
  }

  void try_uppers(int32_t lower, int32_t end) {
    const double lower_length = end == kNoJoint ? 0 : figure_.distance(lower, end);
    std::optional<Vec3> own_tip;
    const auto attempt = [&](int32_t upper) {
      const double upper_length = figure_.distance(upper, lower);
      if (end == kNoJoint ? is_too_short(2 * upper_length)
                          : is_hopeless({upper, lower, end}, upper_length, lower_length))
        return;
      Chain chain{{upper, lower, end}, Vec3::Zero(), upper_length};
      if (end == kNoJoint) {
        if (!own_tip) own_tip = tip_of(figure_, lower, kNoJoint);
        chain.tip = own_tip->isZero() ? tip_of(figure_, lower, upper) : *own_tip;
      }
      chain.lower_length = end == kNoJoint ? chain.tip.norm() : lower_length;
      consider(chain);
    };
    if (end == kNoJoint &&
        (figure_.reach(lower) > 0 ? !may_end_at(lower) : figure_.name(lower).is_helper))
      return;
    for_ancestors(lower, attempt);
    if (const int32_t upper = loose_upper(lower); upper != kNoJoint) attempt(upper);
  }

  [[nodiscard]] int32_t loose_upper(int32_t lower) {
    if (loose_uppers_.empty()) loose_uppers_.resize(worth_.size(), kDetect);
    int32_t& upper = loose_uppers_[lower];
    return upper == kDetect ? upper = loose_partner(lower, kLower, kUpper) : upper;
  }

  /// It has only tips, helpers or fingers below it.
  [[nodiscard]] bool may_end_at(int32_t joint) const {
    return is_fan(figure_, joint) ||
           std::ranges::all_of(figure_.children(joint), [&](int32_t child) {
             return !figure_.is_joint(child) || figure_.name(child).is_helper ||
                    figure_.name(child).is_other_part;
           });
  }

  void try_single_bone(int32_t upper) {
    const bool is_named = std::max(worth_[upper][kArm][kUpper], worth_[upper][kLeg][kUpper]) >= 1;
    if (!is_named && !figure_.has_skin(upper)) return;
    Chain chain{{upper, kNoJoint, kNoJoint}};
    if (may_end_at(upper)) {
      chain.tip = tip_of(figure_, upper, kNoJoint);
      chain.upper_length = chain.lower_length = chain.tip.norm() / 2;
      consider(chain);
    }
    for (const int32_t end : figure_.children(upper)) {
      if (!is_named || !figure_.is_joint(end) ||
          std::max(worth_[end][kArm][kEnd], worth_[end][kLeg][kEnd]) == 0)
        continue;
      const double half = figure_.distance(upper, end) / 2;
      consider({{upper, kNoJoint, end}, Vec3::Zero(), half, half});
    }
  }

  /// Sets what its names are worth, and returns their penalty.
  double weigh_names(Chain& chain) const {
    double penalty = 0;
    double count = 0;
    std::array<bool, 2> all_named{true, true};
    for (const LimbJoint part : {kUpper, kLower, kEnd}) {
      const int32_t joint = chain.joints[part];
      if (joint == kNoJoint) continue;
      ++count;
      penalty += figure_.name(joint).is_other_part ? kOtherPart
                 : is_helper(joint)                ? kHelperJoint
                                                   : 0;
      for (const LimbKind kind : {kArm, kLeg}) {
        chain.names[kind] += worth_[joint][kind][part];
        if (worth_[joint][kind][part] == 0) all_named[kind] = false;
      }
    }
    for (const LimbKind kind : {kArm, kLeg})
      chain.is_plainly_named |=
          all_named[kind] && chain.names[kind] >= (count > 1 ? kPlainAverage * count : 1);
    return penalty;
  }

  [[nodiscard]] bool is_tip_guessed(const Chain& chain) const {
    const auto [upper, lower, end] = chain.joints;
    return lower != kNoJoint && end == kNoJoint && figure_.reach(lower) == 0 &&
           !figure_.has_skin(lower);
  }

  [[nodiscard]] double ending_penalty(const Chain& chain) const {
    const auto [upper, lower, end] = chain.joints;
    if (lower == kNoJoint) return kSingleBone;
    if (end == kNoJoint) return is_tip_guessed(chain) ? kGuessedTip : kMeasuredTip;
    const bool is_named = std::max(worth_[end][kArm][kEnd], worth_[end][kLeg][kEnd]) > 0;
    const bool is_finger = !is_named && figure_.parent(end) != kNoJoint &&
                           is_fan(figure_, figure_.parent(end), 2) && figure_.contains(lower, end);
    return (is_finger ? kOneOfAFan : 0) + bone_penalty(figure_, lower, end, chain.lower_length);
  }

  void consider(Chain chain) {
    const auto [upper, lower, end] = chain.joints;
    const double ratio =
        std::max(chain.upper_length / chain.lower_length, chain.lower_length / chain.upper_length);
    if (!(ratio < kMaxNamedBoneRatio)) return;
    chain.shape = -weigh_names(chain);
    if (end != kNoJoint) chain.end_length = end_lengths_[end];
    const double beyond = chain.end_length / chain.lower_length;
    chain.end_length = std::min(chain.end_length, kUsualEnd * chain.lower_length);
    double oddness = kPerUnevenBone * (ratio - 1) + kPerLongEnd * std::max(0.0, beyond - kUsualEnd);
    if (chain.is_plainly_named) {
      oddness = std::min(oddness, kMostOddnessOfNamed);
    } else {
      // A guessed tip would make a whole limb the upper half of one twice as long.
      const bool is_doubled = is_tip_guessed(chain) && figure_.parent(lower) != upper;
      if (ratio > kMaxBoneRatio || beyond > kMaxBeyondEnd || is_doubled) return;
    }
    chain.shape -= oddness;
    if (chain.rank() <= least_rank_) return;
    chain.shape -= ending_penalty(chain);
    if (lower != kNoJoint) chain.shape -= bone_penalty(figure_, upper, lower, chain.upper_length);
    if (chain.rank() > least_rank_) keep(chain);
  }

  /// Of copies that lie at one place only the best is kept, so that they cannot crowd the list.
  void keep(const Chain& chain) {
    const auto copy = std::ranges::find_if(best_, [&](const Chain& other) {
      const double near = kSamePlace * chain.length();
      return std::abs(other.length() - chain.length()) < near &&
             std::ranges::equal(
                 chain.joints, other.joints,
                 [&](int32_t a, int32_t b) {
                   return a == b || (std::min(a, b) != kNoJoint && figure_.distance(a, b) < near);
                 });
    });
    if (copy != best_.end() && copy->score() >= chain.score() - 1e-6) return;
    if (copy != best_.end()) best_.erase(copy);
    shortlist(best_, chain, kKeptChains);
    if (best_.size() == kKeptChains) least_rank_ = best_.back().rank();
  }

  const Figure& figure_;
  bool heeds_skin_;
  std::vector<NameWorth> worth_;
  std::vector<double> end_lengths_;
  std::vector<int32_t> loose_uppers_;
  std::vector<Chain> best_;
  double least_rank_ = 0;  // that can still be kept
};

}  // namespace

std::vector<Chain> likely_chains(const Figure& figure, RoleOverrides given, bool heeds_skin) {
  return ChainSearch(figure, given, heeds_skin).run();
}

}  // namespace marrow
