#include "mannequin/body_skeleton.h"

#include <algorithm>
#include <string>

#include "base/error.h"
#include "base/rotation.h"

namespace marrow {
namespace {

constexpr std::string_view kPrefix = "mixamorig:";

/// A relaxed finger: it fans out by `spread_degrees` and curls a little at each joint.
Finger finger(std::string_view name, const Vec3& knuckle, double length, double spread_degrees,
              double radius) {
  constexpr std::array<double, 3> kShares{0.44, 0.31, 0.25};
  constexpr std::array<double, 3> kDroopDegrees{8, 24, 38};
  Finger result{name, {knuckle}, radius};
  for (size_t i = 0; i < 3; ++i) {
    const Quat aim = rotation_about(Vec3::UnitY(), -spread_degrees) *
                     rotation_about(Vec3::UnitZ(), -kDroopDegrees[i]);
    result.points[i + 1] = result.points[i] + aim * Vec3(length * kShares[i], 0, 0);
  }
  return result;
}

class SkeletonBuilder {
 public:
  Skeleton build() && {
    const int32_t hips = add(kNoJoint, "Hips", {0, 0.98, 0});
    int32_t chest = add(hips, "Spine", {0, 1.10, -0.025});
    chest = add(chest, "Spine1", {0, 1.22, -0.035});
    chest = add(chest, "Spine2", {0, 1.335, -0.04});
    end(add(add(chest, "Neck", {0, 1.565, -0.03}), "Head", {0, 1.675, -0.012}), {0, 1.86, 0});
    for (const double side : {1, -1}) add_arm(chest, side);
    for (const double side : {1, -1}) add_leg(hips, side);
    return std::move(skeleton_);
  }

 private:
  /// Positions are given for the left side, and mirrored while the right one is being built.
  int32_t add(int32_t parent, std::string_view name, Vec3 position) {
    position.x() *= side_ < 0 ? -1 : 1;
    const char* side_name = side_ > 0 ? "Left" : "Right";
    skeleton_.names.push_back(join({kPrefix, side_ == 0 ? "" : side_name, name}));
    skeleton_.parents.push_back(parent);
    skeleton_.offsets.push_back(parent == kNoJoint ? position
                                                   : Vec3(position - positions_[parent]));
    positions_.push_back(position);
    return static_cast<int32_t>(positions_.size() - 1);
  }

  void end(int32_t joint, Vec3 position) {
    position.x() *= side_ < 0 ? -1 : 1;
    skeleton_.end_sites.push_back({joint, position - positions_[joint]});
  }

  void add_arm(int32_t chest, double side) {
    side_ = side;
    int32_t joint = add(chest, "Shoulder", {0.04, 1.505, -0.022});
    joint = add(joint, "Arm", {0.19, 1.485, -0.025});
    joint = add(joint, "ForeArm", {0.48, 1.485, -0.025});
    const int32_t hand = add(joint, "Hand", {0.74, 1.485, -0.025});
    for (const Finger& finger : body_fingers()) {
      joint = hand;
      for (size_t i = 0; i < 3; ++i) {
        joint = add(joint, join({"Hand", finger.name, i + 1}), finger.points[i]);
      }
      end(joint, finger.points[3]);
    }
  }

  void add_leg(int32_t hips, double side) {
    side_ = side;
    int32_t joint = add(hips, "UpLeg", {0.0949182, 0.9522711, 0});
    joint = add(joint, "Leg", {0.0949182, 0.5401531, 0});
    joint = add(joint, "Foot", {0.0949182, 0.0840621, 0});
    end(add(joint, "ToeBase", {0.0949182, 0.0255872, 0.1606583}), {0.0949182, 0.0255872, 0.22});
  }

  Skeleton skeleton_;
  std::vector<Vec3> positions_;
  double side_ = 0;
};

}  // namespace

std::array<Finger, 5> body_fingers() {
  return {Finger{"Thumb",
                 {Vec3(0.765, 1.478, -0.004), Vec3(0.795, 1.468, 0.028), Vec3(0.822, 1.460, 0.043),
                  Vec3(0.845, 1.454, 0.050)},
                 0.0125},
          finger("Index", {0.838, 1.486, 0.006}, 0.084, 4, 0.0098),
          finger("Middle", {0.841, 1.488, -0.016}, 0.092, 1, 0.0100),
          finger("Ring", {0.837, 1.486, -0.037}, 0.085, -3, 0.0095),
          finger("Pinky", {0.829, 1.483, -0.056}, 0.068, -7, 0.0086)};
}

const Skeleton& body_skeleton() {
  static const Skeleton kSkeleton = SkeletonBuilder().build();
  return kSkeleton;
}

int32_t body_joint(std::string_view name) {
  const std::vector<std::string>& names = body_skeleton().names;
  return static_cast<int32_t>(std::ranges::find(names, join({kPrefix, name})) - names.begin());
}

std::vector<int32_t> mirrored_joints() {
  std::vector<int32_t> mirrors;
  for (const std::string& full_name : body_skeleton().names) {
    std::string name = full_name.substr(kPrefix.size());
    if (name.starts_with("Left")) {
      name.replace(0, 4, "Right");
    } else if (name.starts_with("Right")) {
      name.replace(0, 5, "Left");
    }
    mirrors.push_back(body_joint(name));
  }
  return mirrors;
}

}  // namespace marrow
