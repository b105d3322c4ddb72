#include "retarget/target_puppet.h"

#include <algorithm>

#include "base/rotation.h"
#include "contacts/flesh.h"
#include "retarget/carriers.h"

namespace marrow {
namespace {

constexpr uint8_t kInherited = kPieces;
constexpr float kWholeWeight = 0.99F;

class PuppetBuilder {
 public:
  PuppetBuilder(const Target& target, const TransferPlan& plan)
      : target_(target),
        plan_(plan),
        body_(plan.target.roles),
        outline_(target.outline.points),
        turn_(decompose(plan.target.from_working).rotation.conjugate()),
        holders_(holders_of(target.skeleton.parents, target.carriers)),
        bone_of_(holders_.size(), kNoJoint) {
    const Affine to_working = inverse(plan.target.from_working);
    for (const Affine& world : target.rest_worlds) {
      worlds_.push_back(to_simd(multiply(to_working, world)));
      worlds_.back().origin[3] = 0;
    }
  }

  Puppet build() && {
    add_bones();
    puppet_.chest = bone_of_[body_.chest()];
    puppet_.neck = bone_of_[first_of_head()];
    const int32_t top = body_.head == kNoJoint ? body_.chest() : body_.head;
    if (body_.head != kNoJoint && is_driven(top)) puppet_.head = bone_of_[top];
    rest_.skull = at(top) + to_simd(usual_skull());
    rest_.foot_rises = {static_cast<float>(plan_.target.ankle_rise),
                        static_cast<float>(plan_.target.toe_rise)};
    for (size_t limb = 0; limb < 4; ++limb) add_limb(limb);
    place_outline();
    add_flesh(puppet_, rest_);
    return std::move(puppet_);
  }

 private:
  [[nodiscard]] simd::F32x4 at(int32_t joint) const { return worlds_[joint].origin; }
  [[nodiscard]] bool is_driven(int32_t joint) const { return plan_.drives[joint].from != kNoJoint; }
  [[nodiscard]] int32_t first_of_head() const {
    return !body_.neck.empty()      ? body_.neck[0]
           : body_.head != kNoJoint ? body_.head
                                    : body_.chest();
  }

  /// Of the joints that begin one.
  [[nodiscard]] std::vector<uint8_t> pieces() const {
    std::vector<uint8_t> all(holders_.size(), kInherited);
    if (first_of_head() != body_.chest()) all[first_of_head()] = kHeadPiece;
    all[body_.hips] = kTrunkPiece;
    for (size_t limb = 0; limb < 4; ++limb) {
      const BodySide& side = body_.sides[limb / 2];
      const auto joints = side.limb(static_cast<LimbKind>(limb % 2));
      for (size_t along = kUpper; along <= kEnd; ++along) {
        if (!target_.humanoid.is_stand_in(joints[along]))
          all[joints[along]] = piece_of(limb, along);
      }
      if (limb % 2 == kLeg && side.toes != kNoJoint) all[side.toes] = piece_of(limb, kToesPiece);
    }
    return all;
  }

  void add_bones() {
    const std::vector<uint8_t> own_pieces = pieces();
    std::vector<bool> is_finger(holders_.size());
    for (const BodySide& side : body_.sides) {
      for (const int32_t joint : side.fingers) {
        if (joint != kNoJoint) is_finger[joint] = true;
      }
    }
    const std::vector<int32_t> order = carrying_order(holders_);
    add_bone(body_.hips, kNoJoint, kTrunkPiece);
    for (const bool fingers : {false, true}) {
      puppet_.first_finger = puppet_.bones.size();
      for (const int32_t joint : order) {
        if (joint == body_.hips || holders_[joint] == kNoJoint) continue;
        if (is_finger[holders_[joint]]) is_finger[joint] = true;
        if (is_finger[joint] != fingers) continue;
        const int32_t above = bone_of_[joint] = bone_of_[holders_[joint]];
        if (is_driven(joint)) add_bone(joint, std::max(above, 0), own_pieces[joint]);
      }
    }
  }

  void add_bone(int32_t joint, int32_t parent, uint8_t piece) {
    bone_of_[joint] = static_cast<int32_t>(puppet_.bones.size());
    const simd::F32x4 offset =
        parent == kNoJoint ? simd::F32x4{} : rest_.on_bone(at(joint), parent);
    puppet_.bones.push_back(
        {joint, parent, piece == kInherited ? puppet_.bones[parent].piece : piece, offset});
    rest_.positions.push_back(at(joint));
    rest_.rotations.push_back(simd::from_quat(multiply(turn_, target_.world_rotations[joint])));
  }

  void add_limb(size_t index) {
    const BodySide& side = body_.sides[index / 2];
    const auto kind = static_cast<LimbKind>(index % 2);
    const auto [upper, lower, end] = side.limb(kind);
    const auto on_joint = [&](int32_t joint, const Vec3& anatomical) {
      return to_simd(rotate(target_.frames.anatomical[joint], anatomical));
    };
    const Vec3 tip = kind == kLeg
                         ? plan_.target.legs[index / 2].toe
                         : Vec3(0, -kPalmInForearms * simd::length(at(end) - at(lower)), 0);
    puppet_.limbs[index] = {.bones = {bone_of_[upper], bone_of_[lower], bone_of_[end]},
                            .toes = kind == kLeg && side.toes != kNoJoint && is_driven(side.toes)
                                        ? bone_of_[side.toes]
                                        : kNoJoint,
                            .hinge = on_joint(upper, Vec3::UnitX()),
                            .end_hinge = on_joint(end, Vec3::UnitX()),
                            .tip = on_joint(end, tip),
                            .is_stiff = plan_.target.is_stiff[index / 2][kind]};
  }

  [[nodiscard]] uint32_t main_joint(size_t vertex) const {
    return outline_.skin_indices[vertex * outline_.influences];
  }
  [[nodiscard]] simd::F32x4 place_of(size_t vertex) const {
    const float* xyz = &outline_.positions[vertex * 3];
    return worlds_[main_joint(vertex)].point(simd::F32x4{xyz[0], xyz[1], xyz[2], 0});
  }

  /// A joint's flesh is one group, and its rigid parts are another.
  [[nodiscard]] size_t group_of(size_t vertex) const {
    return 2 * main_joint(vertex) + (vertex < target_.outline.first_rigid ? 0 : 1);
  }

  /// The groups that a hand holds or a trunk wears: they hang from its flesh, share no vertex with
  /// it, and reach further than a forearm. A body that lay on its stiff cape would float.
  [[nodiscard]] std::vector<bool> props() const {
    std::vector<bool> is_prop(2 * holders_.size());
    std::vector<bool> has_flesh(holders_.size());
    std::vector<bool> is_blended(is_prop.size());
    for (size_t i = 0;
         i < outline_.skin_weights.size() && i / outline_.influences < target_.outline.first_rigid;
         ++i) {
      const float weight = outline_.skin_weights[i];
      if (weight > 0) has_flesh[outline_.skin_indices[i]] = true;
      if (weight > 0 && weight < kWholeWeight)
        is_blended[size_t{2} * outline_.skin_indices[i]] = true;
    }
    const auto& [left, right] = body_.sides;
    const float forearm = simd::length(at(left.hand) - at(left.lower_arm));
    for (size_t v = 0; v < outline_.vertex_count(); ++v) {
      const auto joint = static_cast<int32_t>(main_joint(v));
      const size_t group = group_of(v);
      if (bone_of_[joint] == kNoJoint || is_prop[group] || is_blended[group]) continue;
      const Puppet::Bone& bone = puppet_.bones[bone_of_[joint]];
      const bool is_on_hand = bone.joint == left.hand || bone.joint == right.hand;
      bool is_held = group % 2 == 1 && has_flesh[joint];
      for (int32_t j = joint; j != bone.joint; j = holders_[j]) is_held |= has_flesh[holders_[j]];
      is_prop[group] = is_held && (is_on_hand || bone.piece == kTrunkPiece) &&
                       simd::length(place_of(v) - at(bone.joint)) > forearm;
    }
    return is_prop;
  }

  /// Without what does not move with the body.
  void place_outline() {
    const std::vector<bool> is_prop = props();
    rest_.flesh.resize(puppet_.bones.size());
    for (size_t v = 0; v < outline_.vertex_count(); ++v) {
      const uint32_t* joints = &outline_.skin_indices[v * outline_.influences];
      const float* weights = &outline_.skin_weights[v * outline_.influences];
      const int32_t main = bone_of_[joints[0]];
      if (main == kNoJoint || is_prop[group_of(v)] || !(weights[0] > 0)) continue;
      FleshPoint point{.at = place_of(v),
                       .bones = {main, main, main, main},
                       .weights = {},
                       .is_attached = !is_driven(static_cast<int32_t>(joints[0]))};
      float sum = 0;
      for (size_t k = 0; k < std::min(outline_.influences, point.bones.size()); ++k) {
        if (bone_of_[joints[k]] != kNoJoint) point.bones[k] = bone_of_[joints[k]];
        point.weights[std::ranges::find(point.bones, point.bones[k]) - point.bones.begin()] +=
            weights[k];
        sum += weights[k];
      }
      for (float& weight : point.weights) weight /= sum;
      rest_.flesh[main].push_back(point);
    }
  }

  const Target& target_;
  const TransferPlan& plan_;
  const Humanoid& body_;
  const SkinnedMesh& outline_;
  std::vector<simd::Matrix> worlds_;  // at rest
  Quat turn_;
  std::vector<int32_t> holders_;
  std::vector<int32_t> bone_of_;  // the one that each joint moves with
  Puppet puppet_;
  PuppetRest rest_;
};

}  // namespace

Puppet puppet_of(const Target& target, const TransferPlan& plan) {
  return PuppetBuilder(target, plan).build();
}

}  // namespace marrow
