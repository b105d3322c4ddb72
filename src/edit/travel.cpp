#include "edit/travel.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/rotation.h"
#include "edit/edited_clip.h"
#include "model/rest_pose.h"

namespace marrow {
namespace {

// Three means of this reach leave a tenth of the sway of a stride that takes a second.
constexpr double kPathReachSeconds = 0.35;
// Of a turn's squared size: a body that is nearer upside down has no heading.
constexpr double kLeastUpright = 0.25;

/// Keeps both ends, and a straight line as it is.
void smooth_between_ends(std::vector<Vec3>& path, double frame_time) {
  const auto last = std::ssize(path) - 1;
  if (last < 2) return;
  const auto reach = static_cast<ptrdiff_t>(
      std::min(std::round(kPathReachSeconds / frame_time), static_cast<double>(last)));
  for (int pass = 0; pass < 3; ++pass) {
    const std::vector<Vec3> old = path;
    const auto at = [&](ptrdiff_t i) -> Vec3 {
      if (i < 0) return 2 * old[0] - old[-i];
      return i > last ? Vec3(2 * old[last] - old[2 * last - i]) : old[i];
    };
    Vec3 sum = Vec3::Zero();
    for (ptrdiff_t i = -reach; i <= reach; ++i) sum += at(i);
    for (ptrdiff_t i = 1; i < last; ++i) {
      sum += at(i + reach) - at(i - reach - 1);
      path[i] = sum / static_cast<double>(2 * reach + 1);
    }
  }
}

struct GroundPath {
  std::vector<Vec3> places;  // from where the pelvis rests
  std::vector<Vec3> turns;   // along the up axis, in degrees
};

GroundPath ground_path(const EditedClip& edit) {
  const Vec3& up = edit.analysis.up;
  const bool rests_upright =
      edit.analysis.rest_up == up && edit.analysis.frames.rest_pose != RestPose::kDegenerate;
  const Vec3 rest = rests_upright
                        ? Vec3(edit.clip.skeleton.rest_worlds()[edit.pelvis].translation())
                        : Vec3::Zero();
  GroundPath path;
  WorldPose pose(edit.clip);
  Quat first;
  double degrees = 0;
  for (size_t f = 0; f < edit.clip.frame_count; ++f) {
    pose.move_to(f);
    if (f == 0) first = pose.rotations()[edit.pelvis];
    const Quat turned = multiply(pose.rotations()[edit.pelvis], first.conjugate());
    const double along = turned.vec().dot(up);
    if (along * along + turned.w() * turned.w() > kLeastUpright)
      degrees += wrap_degrees(2 * std::atan2(along, turned.w()) / kRadiansPerDegree - degrees);
    path.places.push_back(across(pose.positions()[edit.pelvis] - rest, up));
    path.turns.emplace_back(up * degrees);
  }
  smooth_between_ends(path.places, edit.clip.frame_time);
  smooth_between_ends(path.turns, edit.clip.frame_time);
  return path;
}

}  // namespace

TakenTravel take_travel(Clip& clip, const SourceHints& hints) {
  EditedClip edit(clip, hints);
  const std::vector<int32_t>& parents = clip.skeleton.parents;
  TakenTravel travel{ground_path(edit).places};
  std::vector<int32_t> moved = edit.carriers;
  const auto carries_body = [&](int32_t joint) {
    return joint == edit.pelvis || is_ancestor(parents, joint, edit.pelvis);
  };
  if (std::ranges::none_of(moved, carries_body)) {
    std::erase_if(moved, [&](int32_t joint) { return is_ancestor(parents, edit.pelvis, joint); });
    moved.push_back(edit.pelvis);
  }
  for (const int32_t joint : moved) edit.free_translation(joint);
  WorldPose pose(edit.clip);
  double length = 0;
  for (size_t f = 0; f < clip.frame_count; ++f) {
    pose.move_to(f);
    for (const int32_t joint : moved) {
      const Quat above =
          parents[joint] == kNoJoint ? Quat::Identity() : pose.rotations()[parents[joint]];
      edit.translation(f, joint) -= rotate(above.conjugate(), travel.path[f]);
    }
    if (f > 0) length += (travel.path[f] - travel.path[f - 1]).norm();
  }
  const double seconds = static_cast<double>(clip.frame_count - 1) * clip.frame_time;
  travel.metres_per_second = seconds > 0 ? length * edit.analysis.metres_per_unit / seconds : 0;
  take_from_world_axes(std::move(edit.clip), clip);
  return travel;
}

int32_t pelvis_of(const Clip& clip, const SourceHints& hints) {
  return EditedClip(clip, hints).pelvis;
}

void insert_parent(Clip& clip, int32_t joint, const std::string& name) {
  Skeleton& skeleton = clip.skeleton;
  const size_t joints = skeleton.size() + 1;
  check_clip_size(clip.frame_count, joints, clip.frame_time);
  const auto renumber = [&](int32_t& index) { index += index >= joint ? 1 : 0; };
  for (std::vector<int32_t>* list :
       {&skeleton.parents, &clip.translated_joints, &clip.scaled_joints})
    std::ranges::for_each(*list, renumber);
  for (EndSite& site : skeleton.end_sites) renumber(site.parent);
  const auto insert = [&](auto& values, const auto& value) {
    if (!values.empty()) values.insert(values.begin() + joint, value);
  };
  insert(skeleton.parents, std::exchange(skeleton.parents[joint], joint));
  insert(skeleton.names, name);
  insert(skeleton.offsets, Vec3(Vec3::Zero()));
  insert(skeleton.rest_rotations, Quat::Identity());
  insert(skeleton.rest_scales, Vec3(Vec3::Ones()));
  check_parents(skeleton.parents, "bad-argument");
  std::vector<Quat> rows(clip.frame_count * joints, Quat::Identity());
  for (size_t i = 0, from = 0; i < rows.size(); ++i) {
    if (std::cmp_not_equal(i % joints, joint)) rows[i] = clip.rotations[from++];
  }
  clip.rotations = std::move(rows);
}

void move_root(Clip& clip, const SourceHints& hints, int32_t root) {
  EditedClip edit(clip, hints);
  const std::vector<int32_t>& parents = clip.skeleton.parents;
  if (!is_ancestor(parents, root, edit.pelvis))
    fail("bad-argument", {"the root must be a joint above the hips."});
  const GroundPath path = ground_path(edit);
  // Those that never moved, such as a prop's socket, now ride along.
  std::vector<int32_t> kept = edit.carriers;
  kept.push_back(edit.pelvis);
  kept = with_ancestors(parents, kept);
  const bool was_carried = std::ranges::any_of(edit.carriers, [&](int32_t joint) {
    return joint == root || is_ancestor(parents, joint, root);
  });
  std::vector<int32_t> children;
  for (int32_t j = 0; j < std::ssize(parents); ++j) {
    if (parents[j] == root && (was_carried || std::ranges::binary_search(kept, j)))
      children.push_back(j);
  }
  edit.free_translation(root);
  for (const int32_t child : children) edit.free_translation(child);

  const Vec3 rest = edit.clip.skeleton.rest_worlds()[root].translation();
  const Vec3& up = edit.analysis.up;
  WorldPose pose(edit.clip);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    pose.move_to(f);
    const auto set = [&](int32_t joint, const Trs& above, const Vec3& place, const Quat& turn) {
      edit.translation(f, joint) = rotate(above.rotation.conjugate(), place - above.translation);
      edit.rotation(f, joint) = multiply(above.rotation.conjugate(), turn);
    };
    const Trs moved{rest + path.places[f], rotation_about(up, path.turns[f].dot(up))};
    const int32_t parent = parents[root];
    set(root, parent == kNoJoint ? Trs{} : Trs{pose.positions()[parent], pose.rotations()[parent]},
        moved.translation, moved.rotation);
    for (const int32_t child : children)
      set(child, moved, pose.positions()[child], pose.rotations()[child]);
  }
  take_from_world_axes(std::move(edit.clip), clip);
}

}  // namespace marrow
