#include "retarget/carriers.h"

#include <algorithm>
#include <cmath>

#include "base/rotation.h"
#include "humanoid/limbs.h"

namespace marrow {
namespace {

// In legs: a copy is this near its joint, and a stray bone this near the body. Further is a prop.
constexpr double kOnJoint = 0.046;
constexpr double kOnBody = 0.35;
// In torsos: how far a head, and in the bone before them a hand or a foot, are taken to reach.
constexpr double kHeadLength = 0.4;
constexpr double kEndLength = 0.6;

struct Segment {
  int32_t joint;
  Vec3 from;
  Vec3 to;
};

class CarrierSearch {
 public:
  CarrierSearch(const Figure& figure, const Humanoid& body)
      : figure_(figure),
        body_(body),
        carriers_(figure.joint_count(), kNoJoint),
        is_body_(figure.joint_count()),
        leg_(figure.distance(body.sides[0].upper_leg, body.sides[0].lower_leg) +
             figure.distance(body.sides[0].lower_leg, body.sides[0].foot)) {}

  std::vector<int32_t> run() && {
    link_body();
    // What holds the hips stays where it is.
    for (int32_t j = figure_.parent(body_.hips); j != kNoJoint; j = figure_.parent(j))
      is_body_[j] = true;
    std::vector<bool> moves(carriers_.size());
    for (int32_t joint = 0; joint < figure_.joint_count(); ++joint) {
      const int32_t parent = figure_.parent(joint);
      const bool is_held = parent != kNoJoint && moves[parent];
      if (!is_body_[joint]) carriers_[joint] = carrier_of(joint, is_held);
      moves[joint] = is_held || joint == body_.hips || carriers_[joint] != kNoJoint;
    }
    return std::move(carriers_);
  }

 private:
  [[nodiscard]] const Vec3& at(int32_t joint) const { return figure_.rest().positions[joint]; }

  /// Makes `joint` the next after `above`, which then becomes it.
  void link(int32_t& above, int32_t joint) {
    if (joint == kNoJoint) return;
    // A real hand hangs from the one bone of its arm.
    while (figure_.is_stand_in(above) && !figure_.is_stand_in(joint)) above = figure_.parent(above);
    if (figure_.contains(above, joint)) {
      for (const int32_t inner : figure_.between(above, joint)) is_body_[inner] = true;
    } else {
      carriers_[joint] = above;
    }
    is_body_[joint] = true;
    above = joint;
  }

  void link_body() {
    is_body_[body_.hips] = true;
    int32_t above = body_.hips;
    const auto add_trunk = [&](int32_t joint) {
      if (joint != kNoJoint) segments_.push_back({above, at(above), at(joint)});
      link(above, joint);
    };
    for (const int32_t joint : body_.spine) add_trunk(joint);
    for (const int32_t joint : body_.neck) add_trunk(joint);
    add_trunk(body_.head);
    segments_.push_back(
        {above, at(above), at(above) + kHeadLength * torso_vector(body_, figure_.rest())});
    for (const BodySide& side : body_.sides) {
      for (const LimbKind kind : {kArm, kLeg}) {
        const auto [upper, lower, end] = side.limb(kind);
        above = kind == kArm ? body_.chest() : body_.hips;
        if (kind == kArm) link(above, side.shoulder);
        segments_.push_back({above, at(above), at(upper)});
        for (const int32_t joint : {upper, lower, end}) link(above, joint);
        const Vec3 onward = kind == kArm ? Vec3(kEndLength * (at(end) - at(lower))) : Vec3::Zero();
        segments_.push_back({upper, at(upper), at(lower)});
        segments_.push_back({lower, at(lower), at(end)});
        segments_.push_back({end, at(end), at(end) + onward});
        if (kind == kLeg) link(above, side.toes);
      }
      for (size_t i = 0; i < side.fingers.size(); ++i) {
        if (i % kFingerJoints == 0) above = side.hand;
        link(above, side.fingers[i]);
      }
    }
  }

  [[nodiscard]] bool is_on(int32_t joint, int32_t other) const {
    return other != kNoJoint && figure_.distance(joint, other) < kOnJoint * leg_;
  }

  /// The limb's joint that this one is a copy of. One bone at an elbow is a helper and stays; a
  /// copy has the next joint's copy below it, or the last one's above.
  [[nodiscard]] int32_t original_of(int32_t joint) const {
    for (const BodySide& side : body_.sides) {
      for (const std::array chain :
           {std::array{side.upper_arm, side.lower_arm, side.hand, kNoJoint},
            std::array{side.upper_leg, side.lower_leg, side.foot, side.toes}}) {
        for (size_t k = 0; k < chain.size(); ++k) {
          if (!is_on(joint, chain[k]) || figure_.contains(chain[k], joint)) continue;
          for (int32_t j = figure_.parent(joint); j != kNoJoint && k > 0; j = figure_.parent(j)) {
            if (!is_body_[j] && carriers_[j] == chain[k - 1]) return chain[k];
          }
          for (int32_t j = joint + 1; j < figure_.joint_count() && k < kEnd; ++j) {
            if (!is_body_[j] && is_on(j, chain[k + 1]) && figure_.contains(joint, j))
              return chain[k];
          }
        }
      }
    }
    return kNoJoint;
  }

  /// `is_held` if something above it moves with the body already.
  [[nodiscard]] int32_t carrier_of(int32_t joint, bool is_held) const {
    if (!figure_.is_idle(joint) && (figure_.has_skin(joint) || !figure_.name(joint).is_control)) {
      if (const int32_t original = original_of(joint); original != kNoJoint) return original;
    }
    if (is_held) return kNoJoint;
    // Engines pin feet to their IK bones.
    for (const BodySide& side : body_.sides) {
      if (is_on(joint, side.foot)) return side.foot;
    }
    if (!figure_.has_skin(joint)) return kNoJoint;
    const Vec3 middle =
        at(joint) + rotate(figure_.rest().rotations[joint], figure_.box(joint).center());
    const auto gap = [&](const Segment& each) {
      return distance_to_segment(middle, each.from, each.to) +
             distance_to_segment(at(joint), each.from, each.to);
    };
    const Segment& nearest = *std::ranges::min_element(segments_, {}, gap);
    const bool is_scenery =
        figure_.box(joint).sizes().norm() > 1.5 * leg_ || figure_.parent(joint) == kNoJoint;
    return gap(nearest) < 2 * kOnBody * leg_ && !is_scenery ? nearest.joint : kNoJoint;
  }

  const Figure& figure_;
  const Humanoid& body_;
  std::vector<int32_t> carriers_;
  std::vector<bool> is_body_;
  std::vector<Segment> segments_;
  double leg_;
};

}  // namespace

std::vector<int32_t> find_carriers(const Figure& figure, const Humanoid& body) {
  return CarrierSearch(figure, body).run();
}

std::vector<int32_t> holders_of(std::vector<int32_t> parents, std::span<const int32_t> carriers) {
  for (size_t j = 0; j < carriers.size(); ++j) {
    if (carriers[j] != kNoJoint) parents[j] = carriers[j];
  }
  return parents;
}

std::vector<int32_t> carrying_order(std::span<const int32_t> holders) {
  std::vector<int32_t> order;
  std::vector<bool> is_listed(holders.size());
  for (int32_t joint = 0; joint < std::ssize(holders); ++joint) {
    const size_t first = order.size();
    for (int32_t j = joint; j != kNoJoint && !is_listed[j]; j = holders[j]) {
      is_listed[j] = true;
      order.insert(order.begin() + first, j);
    }
  }
  return order;
}

void carry_loose_joints(Clip& clip, std::span<const int32_t> carriers,
                        const std::vector<bool>& is_driven) {
  if (std::ranges::count(carriers, kNoJoint) == std::ssize(carriers)) return;
  const Skeleton& skeleton = clip.skeleton;
  const std::vector<Affine> rests = skeleton.rest_worlds();
  std::vector<int32_t> holders = holders_of(skeleton.parents, carriers);
  std::vector<Affine> on_holder = skeleton.rest_locals();
  std::vector<int32_t> translated;
  for (int32_t j = 0; j < std::ssize(holders); ++j) {
    if (carriers[j] != kNoJoint || std::ranges::count(clip.translated_joints, j) > 0)
      translated.push_back(j);
    if (carriers[j] != kNoJoint) on_holder[j] = multiply(inverse(rests[carriers[j]]), rests[j]);
  }
  const std::vector<int32_t> order = carrying_order(holders);
  std::vector<Vec3> translations;
  for (size_t f = 0; f < clip.frame_count; ++f) {
    std::vector<Trs> locals = clip.locals_at(f);
    std::vector<Affine> worlds(locals.size());
    std::ranges::transform(locals, worlds.begin(), compose);
    worlds = local_to_world(skeleton.parents, worlds);
    for (const int32_t j : order) {
      if (holders[j] == kNoJoint || std::ranges::count(clip.translated_joints, j) > 0) continue;
      const Affine carried = multiply(worlds[holders[j]], on_holder[j]);
      if (!is_driven[j]) worlds[j].linear() = carried.linear();
      worlds[j].translation() = carried.translation();
    }
    for (size_t j = 0; j < locals.size(); ++j) {
      const int32_t parent = skeleton.parents[j];
      const Affine local =
          parent == kNoJoint ? worlds[j] : multiply(inverse(worlds[parent]), worlds[j]);
      // Scenes hide parts by scaling them to nothing.
      if (!local.matrix().allFinite() || locals[j].scale.prod() == 0) continue;
      locals[j] = with_signs_of(decompose(local), locals[j].scale);
      Quat& rotation = clip.rotations[f * locals.size() + j] = locals[j].rotation;
      if (f > 0 && rotation.dot(clip.rotations_at(f - 1)[j]) < 0) rotation.coeffs() *= -1;
    }
    for (const int32_t j : translated) translations.push_back(locals[j].translation);
  }
  clip.translated_joints = std::move(translated);
  clip.translations = std::move(translations);
}

}  // namespace marrow
