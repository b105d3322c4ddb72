#include "retarget/to_target.h"

#include <algorithm>

#include "base/rotation.h"
#include "retarget/anatomical_plan.h"
#include "retarget/carriers.h"

namespace marrow {
namespace {

// Of a usual hand.
constexpr double kHalfPalmInLengths = 0.3;

/// Drops from the plan the joints that nothing moves, and returns those that are left.
std::vector<int32_t> keep_moving_joints(TransferPlan& plan, std::vector<int32_t>& carriers) {
  TargetPlan& target = plan.target;
  std::vector<int32_t> kept;
  for (int32_t j = 0; j < std::ssize(plan.drives); ++j) {
    if (plan.drives[j].from != kNoJoint || carriers[j] != kNoJoint)
      kept.insert(kept.end(), {j, carriers[j]});
  }
  kept = with_ancestors(target.skeleton.parents, kept);
  const auto renumber = [&](int32_t& joint) {
    const auto found = std::ranges::find(kept, joint);
    joint = found == kept.end() ? kNoJoint : static_cast<int32_t>(found - kept.begin());
  };
  const auto keep = [&](auto& values) {
    for (size_t i = 0; i < kept.size(); ++i) std::swap(values[i], values[kept[i]]);
    while (values.size() > kept.size()) values.pop_back();
  };
  keep(plan.drives);
  keep(carriers);
  keep(target.skeleton.names);
  keep(target.skeleton.parents);
  keep(target.skeleton.offsets);
  keep(target.skeleton.rest_rotations);
  keep(target.skeleton.rest_scales);
  keep(target.rest_rotations);
  keep(target.rest_worlds);
  for (int32_t& parent : target.skeleton.parents) renumber(parent);
  for (size_t role = 0; role < kRoles; ++role) renumber(target.roles.role(role));
  for (int32_t& carrier : carriers) renumber(carrier);
  for (Puppet::Bone& bone : plan.puppet.bones) renumber(bone.joint);
  for (TwistChain& chain : plan.twists) {
    for (int32_t* joint : {&chain.above, &chain.bone, &chain.next}) renumber(*joint);
    for (TwistChain::Link& link : chain.links) renumber(link.joint);
  }
  return kept;
}

/// Points in the world that give a hand the frame that it has on the whole character.
std::vector<Vec3> knuckle_places(const Target& target, const BodySide& side) {
  const auto place = [&](int32_t bone) -> Vec3 { return target.rest_worlds[bone].translation(); };
  const Quat frame = target.world_rotations[side.hand] * target.frames.anatomical[side.hand];
  const int32_t middle = knuckles_of(side)[0];
  const double length = middle == kNoJoint
                            ? kPalmInForearms * (place(side.hand) - place(side.lower_arm)).norm()
                            : (place(middle) - place(side.hand)).norm();
  const Vec3 tip = place(side.hand) - length * (frame * Vec3::UnitY());
  const Vec3 half_width = kHalfPalmInLengths * length * (frame * Vec3::UnitZ());
  return {tip, tip - half_width, tip + half_width};
}

/// End sites that show which way the clip's last joints point, as the bones that it lacks did.
std::vector<EndSite> tips_of(const Target& target, const Humanoid& body, const Skeleton& kept,
                             std::span<const int32_t> bones) {
  const auto is_kept = [&](int32_t bone) { return std::ranges::binary_search(bones, bone); };
  std::vector<EndSite> tips;
  for (int32_t j = 0; j < std::ssize(bones); ++j) {
    std::vector<Vec3> places;
    const auto side = std::ranges::find(body.sides, bones[j], &BodySide::hand);
    if (side != body.sides.end()) {
      if (!std::ranges::all_of(knuckles_of(*side), is_kept)) places = knuckle_places(target, *side);
    } else if (std::ranges::count(kept.parents, j) == 0) {
      for (int32_t child = bones[j] + 1; child < std::ssize(target.skeleton.parents); ++child) {
        // Of a single bone's two stand-ins, the second is its end.
        const int32_t parent = target.skeleton.parents[child];
        const bool is_middle = target.humanoid.is_stand_in(child) &&
                               std::ranges::count(target.skeleton.parents, child) > 0;
        const bool is_end = parent != kNoJoint && target.humanoid.is_stand_in(parent) &&
                            target.skeleton.parents[parent] == bones[j];
        if ((parent == bones[j] && !is_middle) || is_end)
          places.emplace_back(target.rest_worlds[child].translation());
      }
    }
    for (const Vec3& place : places) {
      const Vec3 tip = inverse(target.rest_worlds[bones[j]]) * place;
      if (tip.allFinite()) tips.push_back({j, tip});
    }
  }
  return tips;
}

/// Keeps a clip's first joints.
void truncate(Clip& clip, size_t joints) {
  Skeleton& skeleton = clip.skeleton;
  if (joints == skeleton.size()) return;
  for (size_t i = 0; i < clip.frame_count * joints; ++i)
    clip.rotations[i] = clip.rotations[i / joints * skeleton.size() + i % joints];
  clip.rotations.resize(clip.frame_count * joints);
  skeleton.names.resize(joints);
  skeleton.parents.resize(joints);
  skeleton.offsets.resize(joints);
  skeleton.rest_rotations.resize(joints);
  skeleton.rest_scales.resize(joints);
}

SourceHints space_of(const TargetPlan& target, int32_t joints) {
  const Vec3 up = target.from_working.linear() * Vec3::UnitY();
  SourceHints space{.up = nearest_axis(up), .subject = Subject::kRetargeted};
  const Vec3 axis = nearest_axis(up);
  space.facing = nearest_axis(across(target.from_working.linear() * Vec3::UnitZ(), axis));
  space.floor_height =
      (target.from_working * Vec3(0, std::min(target.toe_rise, target.ankle_rise), 0)).dot(axis);
  for (size_t role = 0; role < kRoles; ++role)
    space.roles.push_back(target.roles.role(role) < joints ? target.roles.role(role) : kNoJoint);
  return space;
}

}  // namespace

Retargeted retarget(const Clip& clip, const ClipAnalysis& analysis, const Target& target,
                    Cleanup cleanup) {
  TransferPlan plan = anatomical_plan(analysis, target, cleanup);
  std::vector<int32_t> carriers = target.carriers;
  std::vector<int32_t> bones = keep_moving_joints(plan, carriers);
  Conversion conversion = convert(clip, plan, cleanup, 1 / clip.frame_time);
  std::vector<Quat>& rotations = conversion.clip.rotations;
  for (size_t j = 0; j < bones.size(); ++j) {
    if (std::ranges::count(target.mirrored, bones[j]) == 0) continue;
    for (size_t i = j; i < rotations.size(); i += bones.size()) {
      rotations[i] = multiply(rotations[i], half_turn_about_x().conjugate());
    }
  }
  std::vector<bool> is_driven;
  is_driven.reserve(bones.size());
  for (const Drive& drive : plan.drives) is_driven.push_back(drive.from != kNoJoint);
  carry_loose_joints(conversion.clip, carriers, is_driven);
  std::erase_if(bones, [&](int32_t bone) { return target.humanoid.is_stand_in(bone); });
  truncate(conversion.clip, bones.size());
  Skeleton& skeleton = conversion.clip.skeleton;
  skeleton.end_sites = tips_of(target, target.humanoid.require("character"), skeleton, bones);
  Retargeted result{std::move(conversion), bones,
                    space_of(plan.target, static_cast<int32_t>(bones.size()))};
  warn_of_uneven_floor(analysis, cleanup, result.warnings);
  return result;
}

void keep_own_clip(const Clip& clip, const Humanoid& roles, std::span<const int32_t> nodes,
                   const Target& target, Retargeted& result) {
  std::vector<int32_t> bones = result.bones;
  bones.insert(bones.end(), nodes.begin(), nodes.end());
  bones = with_ancestors(target.skeleton.parents, bones);
  const auto index_in = [](std::span<const int32_t> list, int32_t value) {
    const auto found = std::ranges::find(list, value);
    return found == list.end() ? kNoJoint : static_cast<int32_t>(found - list.begin());
  };
  Clip own{.frame_count = clip.frame_count, .frame_time = clip.frame_time};
  std::vector<int32_t> joints;
  for (const int32_t bone : bones) {
    const int32_t joint = joints.emplace_back(index_in(nodes, bone));
    own.skeleton.names.push_back(target.skeleton.names[bone]);
    own.skeleton.parents.push_back(index_in(bones, target.skeleton.parents[bone]));
    own.skeleton.set_rest(joints.size() - 1, joint == kNoJoint ? target.skeleton.rest(bone)
                                                               : clip.skeleton.rest(joint));
    if (index_in(clip.translated_joints, joint) != kNoJoint)
      own.translated_joints.push_back(index_in(bones, bone));
    if (index_in(clip.scaled_joints, joint) != kNoJoint)
      own.scaled_joints.push_back(index_in(bones, bone));
  }
  for (size_t f = 0; f < clip.frame_count; ++f) {
    const std::vector<Trs> locals = clip.locals_at(f);
    for (size_t j = 0; j < joints.size(); ++j)
      own.rotations.push_back(
          (joints[j] == kNoJoint ? own.skeleton.rest(j) : locals[joints[j]]).rotation);
    for (const int32_t j : own.translated_joints)
      own.translations.push_back(locals[joints[j]].translation);
    for (const int32_t j : own.scaled_joints) own.scales.push_back(locals[joints[j]].scale);
  }
  // Its hands are read by its own knuckles, which the target's roles may leave out.
  for (size_t role = 0; role < kRoles; ++role) {
    const int32_t joint = roles.role(role);
    result.space.roles[role] = joint == kNoJoint ? kNoJoint : index_in(joints, joint);
  }
  std::vector<EndSite>& sites = own.skeleton.end_sites;
  sites = tips_of(target, target.humanoid.require("character"), own.skeleton, bones);
  for (const BodySide& side : roles.sides) {
    const int32_t hand = index_in(joints, side.hand);
    std::erase_if(sites, [&](const EndSite& site) { return site.parent == hand; });
    for (const EndSite& site : clip.skeleton.end_sites) {
      if (site.parent == side.hand && hand != kNoJoint) sites.push_back({hand, site.offset});
    }
  }
  result.conversion.clip = std::move(own);
  result.bones = std::move(bones);
}

}  // namespace marrow
