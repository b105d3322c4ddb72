#include "play/anatomy.h"

#include "base/rotation.h"

namespace marrow {
namespace {

// As shares of the way from the ankle to the ball, along the floor. These are for a foot with no
// mesh.
constexpr double kHeelPlace = 0.4;
constexpr double kTipPlace = 1.35;
// The rest of it curves away from the floor.
constexpr double kFlatOfHeel = 0.8;
// In legs.
constexpr double kToeRounding = 0.014;

bool names_an_eye(std::string name) {
  for (char& letter : name) letter = static_cast<char>(letter | 0x20);
  const auto has = [&](std::string_view word) { return name.find(word) != std::string::npos; };
  return has("eye") && !has("eyes") && !has("lid") && !has("brow") && !has("lash");
}

class AnatomyReader {
 public:
  AnatomyReader(const Target& target, std::span<const int32_t> node_of_bone)
      : target_(target), roles_(target.humanoid.require("character")), nodes_(node_of_bone) {}

  Anatomy read() {
    const int32_t hips = roles_.hips;
    int32_t pelvis = hips;
    for (const BodySide& side : roles_.sides) {
      while (parents()[pelvis] != kNoJoint && !is_ancestor(parents(), pelvis, side.upper_leg))
        pelvis = parents()[pelvis];
    }
    Anatomy body{.pelvis = node(pelvis),
                 .spine = played(roles_.spine),
                 .neck = played(roles_.neck),
                 .head = node(roles_.head),
                 .leg = direction_on(pelvis, Vec3(0, target_.frames.leg_length, 0)),
                 .hips_forward = direction_on(hips, part_axis(hips, Vec3::UnitZ())),
                 .hips_up = direction_on(hips, part_axis(hips, Vec3::UnitY()))};
    for (size_t s = 0; s < 2; ++s) {
      body.legs[s] = limb(roles_.sides[s].limb(kLeg));
      body.arms[s] = limb(roles_.sides[s].limb(kArm));
      body.soles[s] = sole(s);
    }
    if (body.head != kNoJoint) read_face(body);
    return body;
  }

 private:
  [[nodiscard]] std::span<const int32_t> parents() const { return target_.skeleton.parents; }

  [[nodiscard]] int32_t node(int32_t bone) const {
    return bone < 0 || bone >= std::ssize(nodes_) ? kNoJoint : nodes_[bone];
  }

  [[nodiscard]] std::vector<int32_t> played(std::vector<int32_t> bones) const {
    for (int32_t& bone : bones) bone = node(bone);
    std::erase(bones, kNoJoint);
    return bones;
  }

  /// An axis of a part's anatomical frame, at rest.
  [[nodiscard]] Vec3 part_axis(int32_t bone, const Vec3& axis) const {
    return rotate(multiply(target_.world_rotations[bone], target_.frames.anatomical[bone]), axis);
  }

  /// On the bone, or else on the nearest above it that is played.
  [[nodiscard]] OnNode point_on(int32_t bone, const Vec3& point) const {
    while (node(bone) == kNoJoint && parents()[bone] != kNoJoint) bone = parents()[bone];
    return {node(bone), inverse(target_.rest_worlds[bone]) * point};
  }

  [[nodiscard]] OnNode direction_on(int32_t bone, const Vec3& direction) const {
    const OnNode tip = point_on(bone, direction);
    return {tip.node, tip.local - point_on(bone, Vec3::Zero()).local};
  }

  [[nodiscard]] LimbNodes limb(std::array<int32_t, 3> bones) const {
    return {{node(bones[0]), node(bones[1]), node(bones[2])},
            direction_on(bones[0], part_axis(bones[0], Vec3::UnitX()))};
  }

  /// How many times `way` a bone's flesh reaches from a point: to the middle of a face of its box,
  /// whose corners are empty.
  [[nodiscard]] double extent(int32_t bone, const Vec3& from, const Vec3& way, double usual) const {
    if (bone >= std::ssize(target_.boxes) || target_.boxes[bone].isEmpty()) return usual;
    const Box3& box = target_.boxes[bone];
    const Vec3 local = rotate(target_.world_rotations[bone].conjugate(), way);
    const double reach = (target_.rest_worlds[bone].translation() - from).dot(way) +
                         box.center().dot(local) +
                         box.sizes().cwiseProduct(local).cwiseAbs().maxCoeff() / 2;
    return std::clamp(reach / (way.squaredNorm() + 1e-30), usual / 2, usual * 2.5);
  }

  [[nodiscard]] SolePoints sole(size_t side) const {
    const int32_t foot = roles_.sides[side].foot;
    const int32_t toes = roles_.sides[side].toes == kNoJoint ? foot : roles_.sides[side].toes;
    const Vec3 up = part_axis(foot, Vec3::UnitY());
    const Vec3 below = target_.rest_worlds[foot].translation() - up * ankle_height(target_);
    const Vec3 to_ball = across(part_axis(foot, target_.frames.balls[side]), up);
    const Vec3 heel = -to_ball * (kFlatOfHeel * extent(foot, below, -to_ball, kHeelPlace));
    const Vec3 tip = to_ball * std::max(extent(toes, below, to_ball, kTipPlace), 1.0);
    const double round = kToeRounding * target_.frames.leg_length;
    return {point_on(foot, below + heel), point_on(foot, below + to_ball),
            point_on(toes, below + tip - unit(tip) * (2 * round)),
            point_on(toes, below + tip + up * round)};
  }

  void read_face(Anatomy& body) const {
    const Vec3 forward = part_axis(roles_.head, Vec3::UnitZ());
    body.head_forward = direction_on(roles_.head, forward);
    int32_t last = kNoJoint;
    for (int32_t bone = roles_.head + 1; bone < std::ssize(nodes_); ++bone) {
      const bool is_eye = node(bone) != kNoJoint && names_an_eye(target_.skeleton.names[bone]) &&
                          is_ancestor(parents(), roles_.head, bone);
      if (!is_eye || (last != kNoJoint && is_ancestor(parents(), last, bone))) continue;
      body.eyes.push_back(direction_on(bone, forward));
      last = bone;
    }
    // A face rig's many eye bones move its skin, and not its eyeballs.
    if (body.eyes.size() != 2) body.eyes.clear();
  }

  const Target& target_;
  const Humanoid& roles_;
  std::span<const int32_t> nodes_;
};

}  // namespace

Anatomy Anatomy::of(const Target& target, std::span<const int32_t> node_of_bone) {
  return AnatomyReader(target, node_of_bone).read();
}

}  // namespace marrow
