#include "contacts/flesh.h"

#include <algorithm>
#include <cmath>

#include "contacts/hulls.h"
#include "contacts/probes.h"

namespace marrow {
namespace {

using simd::F32x4;

constexpr float kUsualHeightMetres = 1.8F;
constexpr float kLeastSize = 0.5F;
constexpr float kMostSize = 8;
// How much further than at rest a part may get from its anchor.
constexpr float kStretch = 1.3F;

class FleshBuilder {
 public:
  FleshBuilder(Puppet& puppet, const PuppetRest& rest) : puppet_(puppet), rest_(rest) {}

  void build() && {
    for (const std::vector<FleshPoint>& points : rest_.flesh) {
      for (const FleshPoint& point : points) by_part_[part_at(point)].push_back(point);
    }
    float height = rest_.skull[1];
    for (size_t part = 0; part < kBodyParts; ++part) {
      if (kind_of(part) == kBall && by_part_[part].empty())
        std::swap(by_part_[part], by_part_[part + 1]);
    }
    for (size_t part = 0; part < kBodyParts; ++part) {
      if (by_part_[part].empty()) add_usual(part);
      for (const FleshPoint& point : by_part_[part])
        height = std::max(height, point.at[1] + point.radius);
      add_part(part);
    }
    puppet_.size = std::clamp(height / kUsualHeightMetres, kLeastSize, kMostSize);
    for (size_t side = 0; side < 2; ++side) level_foot(side);
    add_probes(puppet_, rest_);
    add_obstacles(puppet_, rest_);
  }

 private:
  [[nodiscard]] int32_t bone_of(size_t limb, size_t joint) const {
    return puppet_.limbs[limb].bones[joint];
  }
  [[nodiscard]] F32x4 at(size_t limb, size_t joint) const {
    return rest_.positions[bone_of(limb, joint)];
  }
  [[nodiscard]] F32x4 tip(size_t limb) const { return rest_.tip(puppet_.limbs[limb]); }

  /// Each bone's nearer half belongs with the joint before it, and the rest with the next.
  [[nodiscard]] size_t part_at(const FleshPoint& point) const {
    const auto is_past = [&](F32x4 from, F32x4 to) {
      return simd::dot(2 * point.at - from - to, to - from) > 0;
    };
    const size_t piece = puppet_.bones[point.bones[0]].piece;
    if (piece == kHeadPiece) return kSkull;
    if (piece == kTrunkPiece)
      return is_past(at(1, kUpper) + at(3, kUpper) - rest_.positions[0],
                     (at(0, kUpper) + at(2, kUpper)) / 2)
                 ? kBack
                 : kSeat;
    const size_t limb = (piece - kFirstLimbPiece) / 4;
    const size_t along = (piece - kFirstLimbPiece) % 4;
    const bool is_leg = limb % 2 == kLeg;
    if (along == kToesPiece) return part_of(limb / 2, kToes);
    F32x4 onward = along == kEnd ? tip(limb) : at(limb, along + 1);
    if (is_leg && along == kEnd) onward[1] = at(limb, kEnd)[1];
    const size_t joint = along + (is_past(at(limb, along), onward) ? 1 : 0);
    const BodyPart kind = (is_leg ? std::array{kSeat, kKnee, kHeel, kBall}
                                  : std::array{kBack, kElbow, kPalm, kHandTip})[joint];
    return kind < kKnee ? kind : part_of(limb / 2, kind);
  }

  static size_t limb_with(size_t part) {
    const BodyPart kind = kind_of(part);
    return limb_of(side_of(part), kind == kBack || kind >= kElbow ? kArm : kLeg);
  }

  [[nodiscard]] int32_t anchor_of(size_t part) const {
    const BodyPart kind = kind_of(part);
    if (kind == kSeat) return 0;
    if (kind < kKnee) return kind == kBack ? puppet_.chest : puppet_.neck;
    return bone_of(limb_with(part), kind == kKnee || kind == kElbow ? kLower : kEnd);
  }

  void add_usual(size_t part) {
    const BodyPart kind = kind_of(part);
    const size_t limb = limb_with(part);
    const auto add = [&](F32x4 place, int32_t bone) {
      const float radius = is_foot(part) ? rest_.foot_rises[kind - kHeel] : kUsualFleshMetres[kind];
      by_part_[part].push_back({place, radius, {bone}});
    };
    if (kind == kSkull) {
      if (puppet_.head != kNoJoint) add(rest_.skull, puppet_.head);
    } else if (kind < kKnee) {
      for (const size_t each : {limb, limb + 2})
        add(at(each, kUpper), puppet_.bones[bone_of(each, kUpper)].parent);
    } else if (kind == kBall || kind == kHandTip) {
      // A limb whose flesh ends at its last joint has no more.
      const FleshPoint& before = by_part_[part - 1].front();
      if (before.radius != 0) add(tip(limb), anchor_of(part));
    } else if (kind != kToes) {
      add(rest_.positions[anchor_of(part)], anchor_of(part));
    }
  }

  void add_part(size_t index) {
    Puppet::Part& part = puppet_.parts[index];
    part.anchor = anchor_of(index);
    std::span<const FleshPoint> points = by_part_[index];
    while (!points.empty()) {
      const int32_t bone = points[0].bones[0];
      PointBox box;
      size_t count = 0;
      for (; count < points.size() && points[count].bones[0] == bone; ++count)
        box.extend(points[count].at);
      Puppet::Cluster cluster{{bone, 0, rest_.on_bone(box.middle(), bone)}, points[0].radius};
      for (const FleshPoint& point : points.first(count))
        add_point(point, box.middle(), cluster, part);
      part.clusters.push_back(std::move(cluster));
      points = points.subspan(count);
    }
  }

  void add_point(const FleshPoint& point, F32x4 middle, Puppet::Cluster& cluster,
                 Puppet::Part& part) const {
    float radius = simd::length(point.at - middle);
    for (size_t k = 0; k < point.bones.size(); ++k) {
      const int32_t bone = point.bones[k];
      if (point.weights[k] == 0) continue;
      cluster.shares.push_back(
          {(rest_.on_bone(point.at, bone) + F32x4{0, 0, 0, 1}) * point.weights[k], bone, false});
      part.needs_fingers |= static_cast<size_t>(bone) >= puppet_.first_finger;
      // Another bone can take it right round the joint between them.
      if (k > 0)
        radius += 2 * point.weights[k] *
                  simd::length(point.at - rest_.positions[std::max(bone, point.bones[0])]);
    }
    cluster.shares.back().is_last = true;
    cluster.bound.radius = std::max(cluster.bound.radius, radius);
    part.reach =
        std::max(part.reach,
                 kStretch * simd::length(point.at - rest_.positions[part.anchor]) + point.radius);
  }

  void level_foot(size_t side) {
    std::array<float, 2> lowest{INFINITY, INFINITY};
    const size_t heel = part_of(side, kHeel);
    if (by_part_[heel + 1].empty()) return;
    for (size_t end = 0; end < 2; ++end) {
      for (const FleshPoint& point : by_part_[heel + end])
        lowest[end] = std::min(lowest[end], point.at[1] - point.radius);
    }
    puppet_.parts[heel + (lowest[1] > lowest[0] ? 1 : 0)].rest_height =
        std::abs(lowest[1] - lowest[0]);
  }

  Puppet& puppet_;
  const PuppetRest& rest_;
  std::array<std::vector<FleshPoint>, kBodyParts> by_part_;
};

}  // namespace

F32x4 PuppetRest::on_bone(F32x4 point, int32_t bone) const {
  return simd::rotate(simd::conjugate(rotations[bone]), point - positions[bone]);
}

F32x4 PuppetRest::tip(const Puppet::Limb& limb) const {
  return positions[limb.bones[kEnd]] + simd::rotate(rotations[limb.bones[kEnd]], limb.tip);
}

std::vector<FleshPoint> PuppetRest::flesh_of(FunctionRef<bool(int32_t)> passes) const {
  std::vector<FleshPoint> found;
  for (int32_t bone = 0; bone < std::ssize(flesh); ++bone) {
    if (passes(bone)) found.insert(found.end(), flesh[bone].begin(), flesh[bone].end());
  }
  return found;
}

void add_flesh(Puppet& puppet, const PuppetRest& rest) { FleshBuilder(puppet, rest).build(); }

}  // namespace marrow
