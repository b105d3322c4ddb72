#include "model/rest_pose.h"

#include <algorithm>

#include "base/rotation.h"

namespace marrow {
namespace {

/// How each joint's values change when `pose` becomes what a clip shows with no rotations.
struct AxisChange {
  AxisChange(Skeleton skeleton, std::span<const Trs> pose) {
    for (size_t j = 0; j < skeleton.size(); ++j) skeleton.set_rest(j, pose[j]);
    worlds = skeleton.rest_worlds();
    worlds.insert(worlds.begin(), Affine::Identity());
    for (size_t j = 0; j < skeleton.size(); ++j) {
      // A mirror is a change of sign, which passes through every rotation, and a half turn.
      const Vec3 all_alike = Vec3::Constant(pose[j].scale.prod() < 0 ? -1 : 1);
      const Quat mirror = with_signs_of({.scale = pose[j].scale}, all_alike).rotation;
      turns.push_back((turns[skeleton.parents[j] + 1] * pose[j].rotation * mirror).normalized());
      afters.push_back((mirror * turns.back().conjugate()).normalized());
    }
  }

  // These two have one more than the joints: the first is the world's, which the roots hang from.
  std::vector<Affine> worlds;
  std::vector<Quat> turns{Quat::Identity()};
  std::vector<Quat> afters;
};

void set_rest_pose(Clip& clip, std::span<const Trs> pose) {
  Skeleton& skeleton = clip.skeleton;
  const auto [worlds, turns, afters] = AxisChange(skeleton, pose);
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const size_t above = skeleton.parents[j] + 1;
    skeleton.offsets[j] = worlds[above].linear() * pose[j].translation;
    for (size_t i = j; i < clip.rotations.size(); i += skeleton.size()) {
      clip.rotations[i] = turns[above] * clip.rotations[i] * afters[j];
    }
  }
  for (EndSite& site : skeleton.end_sites) {
    site.offset = worlds[site.parent + 1].linear() * site.offset;
  }
  const size_t tracks = clip.translated_joints.size();
  for (size_t i = 0; i < clip.translations.size(); ++i) {
    const int32_t parent = skeleton.parents[clip.translated_joints[i % tracks]];
    clip.translations[i] = worlds[parent + 1].linear() * clip.translations[i];
  }
  skeleton.rest_rotations.clear();
  skeleton.rest_scales.clear();
  clip.scaled_joints.clear();
  clip.scales.clear();
}

/// The rest pose, at the size of the first frame.
std::vector<Trs> sized_rest(const Clip& clip) {
  std::vector<Trs> pose = clip.locals_at(0);
  for (size_t j = 0; j < pose.size(); ++j) {
    const Trs rest = clip.skeleton.rest(j);
    // A part that starts hidden has no size to go by.
    pose[j] = {rest.translation, rest.rotation,
               pose[j].scale.prod() == 0 ? rest.scale : pose[j].scale};
  }
  return pose;
}

Skeleton selected_skeleton(const Skeleton& whole, std::span<const int32_t> joints,
                           const Affine& placement) {
  const std::vector<Affine> worlds = whole.rest_worlds();
  const auto between = [&](int32_t from, int32_t to) -> Vec3 {
    const Vec3 start = from == kNoJoint ? Vec3(0, 0, 0) : Vec3(worlds[from].translation());
    return placement.linear() * (worlds[to].translation() - start);
  };
  std::vector<int32_t> selected(whole.size(), kNoJoint);
  Skeleton skeleton;
  for (const int32_t joint : joints) {
    int32_t above = whole.parents[joint];
    while (above != kNoJoint && selected[above] == kNoJoint) above = whole.parents[above];
    selected[joint] = static_cast<int32_t>(skeleton.size());
    skeleton.names.push_back(whole.names[joint]);
    skeleton.parents.push_back(above == kNoJoint ? kNoJoint : selected[above]);
    skeleton.offsets.push_back(between(above, joint));
  }
  for (const EndSite& site : whole.end_sites) {
    if (selected[site.parent] == kNoJoint) continue;
    skeleton.end_sites.push_back({selected[site.parent], placement.linear() * site.offset});
  }
  return skeleton;
}

}  // namespace

void to_world_axes(Clip& clip) {
  if (!clip.has_world_axes()) set_rest_pose(clip, sized_rest(clip));
}

void take_from_world_axes(Clip plain, Clip& clip) {
  const std::vector<int32_t>& parents = clip.skeleton.parents;
  const auto [worlds, turns, afters] = AxisChange(clip.skeleton, sized_rest(clip));
  clip.rotations = std::move(plain.rotations);
  clip.translated_joints = std::move(plain.translated_joints);
  clip.translations = std::move(plain.translations);
  for (size_t i = 0; i < clip.rotations.size(); ++i) {
    const size_t j = i % parents.size();
    clip.rotations[i] = multiply(turns[parents[j] + 1].conjugate(),
                                 multiply(clip.rotations[i], afters[j].conjugate()));
  }
  const size_t tracks = clip.translated_joints.size();
  for (size_t t = 0; t < tracks; ++t) {
    const int32_t joint = clip.translated_joints[t];
    const Mat3 back = inverse(worlds[parents[joint] + 1]).linear();
    for (size_t i = t; i < clip.translations.size(); i += tracks) {
      clip.translations[i] =
          back.allFinite() ? Vec3(back * clip.translations[i]) : clip.skeleton.offsets[joint];
    }
  }
}

void rest_at_frame(Clip& clip, size_t frame) {
  to_world_axes(clip);
  set_rest_pose(clip, clip.locals_at(frame));
}

Clip select_joints(const Clip& clip, std::span<const int32_t> joints, const Affine& placement) {
  Clip out{.skeleton = selected_skeleton(clip.skeleton, joints, placement),
           .frame_count = clip.frame_count,
           .frame_time = clip.frame_time};
  const std::vector<int32_t>& parents = out.skeleton.parents;
  for (int32_t j = 0; j < std::ssize(joints); ++j) {
    if (parents[j] == kNoJoint || std::ranges::binary_search(clip.translated_joints, joints[j])) {
      out.translated_joints.push_back(j);
    }
  }
  const Quat turn = decompose(placement).rotation;
  WorldPose pose(clip);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    pose.move_to(f);
    const auto frame_above = [&](size_t j) {
      return parents[j] == kNoJoint ? Quat::Identity() : pose.rotations()[joints[parents[j]]];
    };
    for (size_t j = 0; j < joints.size(); ++j) {
      const Quat local = frame_above(j).conjugate() * pose.rotations()[joints[j]];
      out.rotations.push_back(turn * local * turn.conjugate());
    }
    for (const int32_t j : out.translated_joints) {
      Vec3 place = pose.positions()[joints[j]];
      if (parents[j] != kNoJoint) place -= pose.positions()[joints[parents[j]]];
      out.translations.emplace_back(placement.linear() * (frame_above(j).conjugate() * place));
    }
  }
  return out;
}

}  // namespace marrow
