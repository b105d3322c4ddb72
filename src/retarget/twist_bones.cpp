#include "retarget/twist_bones.h"

#include <algorithm>

#include "base/rotation.h"

namespace marrow {
namespace {

// In lengths of the limb's bone. A joint further on is an elbow's or a wrist's helper.
constexpr double kOnBone = 0.1;
constexpr double kLastTwistPlace = 0.9;
// One twist bone takes half, as riggers expect. With none, the elbow does.
constexpr double kLoneShare = 0.5;

class TwistPlanner {
 public:
  TwistPlanner(const Target& target, TransferPlan& plan) : target_(target), plan_(plan) {}

  void add(int32_t above, int32_t bone, int32_t next, LimbKind kind, LimbJoint which) {
    if (target_.humanoid.is_stand_in(next) || target_.humanoid.is_stand_in(bone)) return;
    TwistChain chain{above,
                     bone,
                     which == kLower ? next : kNoJoint,
                     rest_between(above, bone),
                     rest_between(bone, next),
                     links_along(bone, next)};
    const bool is_alone = chain.links.empty();
    if (is_alone && (kind == kLeg || which == kUpper)) return;
    if (which == kLower && chain.links.size() == 1) chain.links[0].share = kLoneShare;
    chain.links.push_back({bone, is_alone ? kLoneShare : 0});
    if (which == kUpper) share_by_skin(chain.links, bone, next);
    for (const TwistChain::Link& link : chain.links) {
      Drive drive = plan_.drives[bone];
      drive.alignment = multiply(frame_of(bone).conjugate(), target_.world_rotations[link.joint]);
      plan_.drives[link.joint] = drive;
    }
    plan_.twists.push_back(std::move(chain));
  }

 private:
  [[nodiscard]] Vec3 at(int32_t joint) const { return target_.rest_worlds[joint].translation(); }

  [[nodiscard]] Quat frame_of(int32_t joint) const {
    return multiply(target_.world_rotations[joint], target_.frames.anatomical[joint]);
  }

  [[nodiscard]] Quat rest_between(int32_t from, int32_t to) const {
    return multiply(frame_of(from).conjugate(), frame_of(to));
  }

  [[nodiscard]] double place_on(const Vec3& point, int32_t bone, int32_t next) const {
    const Vec3 way = at(next) - at(bone);
    return std::clamp((point - at(bone)).dot(way) / (way.squaredNorm() + 1e-30), 0.0, 1.0);
  }

  [[nodiscard]] bool has_skin(int32_t joint) const {
    return joint < std::ssize(target_.boxes) && !target_.boxes[joint].isEmpty();
  }

  /// Each with its place along the bone as its share.
  [[nodiscard]] std::vector<TwistChain::Link> links_along(int32_t bone, int32_t next) const {
    const std::vector<int32_t>& parents = target_.skeleton.parents;
    std::vector<TwistChain::Link> links;
    std::vector<bool> is_held(parents.size());
    is_held[bone] = true;
    for (int32_t j = bone + 1; j < std::ssize(parents); ++j) {
      is_held[j] = j != next && parents[j] != kNoJoint && is_held[parents[j]] &&
                   target_.carriers[j] == kNoJoint;
      if (!is_held[j]) continue;
      const double place = place_on(at(j), bone, next);
      const bool is_on_bone =
          distance_to_segment(at(j), at(bone), at(next)) < kOnBone * (at(next) - at(bone)).norm();
      // A mesh that hangs from the bone, or a twin of it, is the bone.
      const bool is_own = place > kOnBone || (has_skin(bone) && has_skin(j) && is_named_twist(j));
      if (is_on_bone && is_own && place < kLastTwistPlace &&
          (has_skin(j) || target_.boxes.empty() || is_named_twist(j)))
        links.push_back({j, place});
    }
    return links;
  }

  [[nodiscard]] bool is_named_twist(int32_t joint) const {
    return read_names({&target_.skeleton.names[joint], 1})[0].is_helper;
  }

  /// An upper bone's twist bone is at its top on some rigs and its bottom on others. Whichever
  /// moves the skin next to the elbow or the knee keeps the whole twist.
  void share_by_skin(std::span<TwistChain::Link> links, int32_t bone, int32_t next) const {
    double furthest = kOnBone;
    for (TwistChain::Link& link : links) {
      if (has_skin(link.joint))
        link.share = place_on(at(link.joint) + rotate(target_.world_rotations[link.joint],
                                                      target_.boxes[link.joint].center()),
                              bone, next);
      furthest = std::max(furthest, link.share);
    }
    for (TwistChain::Link& link : links) link.share /= furthest;
  }

  const Target& target_;
  TransferPlan& plan_;
};

}  // namespace

void plan_twists(const Target& target, TransferPlan& plan) {
  TwistPlanner planner(target, plan);
  const Humanoid& body = plan.target.roles;
  for (const BodySide& side : body.sides) {
    for (const LimbKind kind : {kArm, kLeg}) {
      const auto [upper, lower, end] = side.limb(kind);
      // The lower bone first, while the upper still has its whole twist.
      planner.add(upper, lower, end, kind, kLower);
      planner.add(kind == kArm ? body.chest() : body.hips, upper, lower, kind, kUpper);
    }
  }
}

}  // namespace marrow
