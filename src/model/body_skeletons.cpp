#include "model/body_skeletons.h"

#include <algorithm>

#include "base/error.h"
#include "model/kimodo_joints.h"

namespace marrow {
namespace {

constexpr int32_t kSmplHead = 15;
constexpr int32_t kSmplLeftWrist = 20;

struct NominalFinger {
  const char* name;
  std::array<double, 3> knuckle;  // from the left wrist
  std::array<double, 3> bone;
};

constexpr std::array<NominalFinger, 5> kNominalFingers{{
    {"index", {0.102, -0.009, 0.019}, {0.028, 0, 0.002}},
    {"middle", {0.109, -0.006, -0.004}, {0.028, 0, -0.004}},
    {"pinky", {0.084, -0.015, -0.044}, {0.016, 0, -0.011}},
    {"ring", {0.097, -0.009, -0.027}, {0.026, 0, -0.006}},
    {"thumb", {0.041, -0.018, 0.026}, {0.019, -0.002, 0.02}},
}};

void add_joint(Skeleton& skeleton, std::string name, int32_t parent, const Vec3& offset) {
  skeleton.names.push_back(std::move(name));
  skeleton.parents.push_back(parent);
  skeleton.offsets.push_back(offset);
}

Skeleton from_table(std::span<const kimodo::TableJoint> table) {
  Skeleton skeleton;
  for (const kimodo::TableJoint& joint : table) {
    Vec3 offset = load_vec3(joint.rest_metres.data());
    if (joint.parent != kNoJoint) offset -= load_vec3(table[joint.parent].rest_metres.data());
    add_joint(skeleton, joint.name, joint.parent, offset);
  }
  return skeleton;
}

Skeleton soma30() {
  std::vector<kimodo::TableJoint> table;
  for (const int32_t kept : kimodo::kSoma30) {
    kimodo::TableJoint joint = kimodo::kSoma77.at(kept);
    while (joint.parent != kNoJoint && !std::ranges::binary_search(kimodo::kSoma30, joint.parent)) {
      joint.parent = kimodo::kSoma77.at(joint.parent).parent;
    }
    if (joint.parent != kNoJoint) {
      joint.parent = static_cast<int32_t>(std::ranges::find(kimodo::kSoma30, joint.parent) -
                                          kimodo::kSoma30.begin());
    }
    table.push_back(joint);
  }
  return from_table(table);
}

void add_fingers(Skeleton& skeleton) {
  for (const int32_t side : {0, 1}) {
    const Vec3 mirror(side == 0 ? 1 : -1, 1, 1);
    for (const NominalFinger& finger : kNominalFingers) {
      for (int link = 1; link <= 3; ++link) {
        const auto previous = static_cast<int32_t>(skeleton.size()) - 1;
        add_joint(
            skeleton, join({side == 0 ? "left_" : "right_", finger.name, link}),
            link == 1 ? kSmplLeftWrist + side : previous,
            load_vec3((link == 1 ? finger.knuckle : finger.bone).data()).cwiseProduct(mirror));
      }
    }
  }
}

}  // namespace

Skeleton body_skeleton(BodySkeleton which) {
  using enum BodySkeleton;
  if (which == kSoma30) return soma30();
  if (which == kSoma77) return from_table(kimodo::kSoma77);
  if (which == kG1) return from_table(kimodo::kG1);
  Skeleton skeleton = from_table(kimodo::kSmplx22);
  if (which == kSmpl) {
    add_joint(skeleton, "left_hand", kSmplLeftWrist, {0.085, -0.008, -0.012});
    add_joint(skeleton, "right_hand", kSmplLeftWrist + 1, {-0.085, -0.008, -0.012});
  }
  if (which == kSmplx) {
    add_joint(skeleton, "jaw", kSmplHead, {0, -0.015, 0.005});
    add_joint(skeleton, "left_eye", kSmplHead, {0.031, 0.045, 0.065});
    add_joint(skeleton, "right_eye", kSmplHead, {-0.031, 0.045, 0.065});
  }
  if (which == kSmplh || which == kSmplx) add_fingers(skeleton);
  return skeleton;
}

std::string_view name_of(BodySkeleton which) {
  constexpr std::array kNames{"smplx22",    "smpl",       "smplh",   "smplx",
                              "somaskel30", "somaskel77", "g1skel34"};
  return kNames.at(static_cast<size_t>(which));
}

}  // namespace marrow
