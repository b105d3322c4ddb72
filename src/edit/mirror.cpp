#include "edit/mirror.h"

#include <algorithm>
#include <utility>

#include "base/nearest_rotation.h"
#include "base/rotation.h"
#include "edit/edited_clip.h"
#include "model/rest_pose.h"

namespace marrow {
namespace {

// In legs: how far apart the reflections of two bones that go together may end.
constexpr double kTwinReach = 0.08;
// Against a bone's own direction, what else is known of a joint counts for this much.
constexpr double kGuessWeight = 1e-6;
// Shorter bones, in legs, have no direction.
constexpr double kShortestBone = 1e-3;

/// Each joint's twin, and the turn from its own bones at rest to the twin's reflection.
class Symmetry {
 public:
  explicit Symmetry(const EditedClip& edit)
      : twins(edit.clip.skeleton.size(), kNoJoint),
        turns(twins.size(), Mat3::Identity()),
        edit_(edit),
        skeleton_(edit.clip.skeleton),
        children_(twins.size()) {
    const Vec3 left = cross(edit.analysis.up, edit.analysis.facing);
    reflection = Mat3::Identity() - 2 * left * left.transpose();
    for (int32_t j = 0; j < std::ssize(twins); ++j) {
      if (skeleton_.parents[j] != kNoJoint) children_[skeleton_.parents[j]].push_back(j);
    }
    pair_roles(edit.analysis.humanoid.require("motion"));
    const std::vector<int32_t> by_role = twins;
    for (int32_t j = 0; j < std::ssize(twins); ++j) {
      if (twins[j] < j || is_ancestor(skeleton_.parents, j, edit.pelvis)) {
        if (twins[j] == j) pair_children(j);
        continue;
      }
      fit_turn(j, by_role);
      pair_children(j);
    }
  }

  Mat3 reflection;
  std::vector<int32_t> twins;  // kNoJoint for one that keeps its own motion
  std::vector<Mat3> turns;

 private:
  /// With the joints between them and the pairs above, such as twist joints, if both have as many.
  void pair_upward(int32_t a, int32_t b) {
    const std::vector<int32_t>& parents = skeleton_.parents;
    if (edit_.real(a) == kNoJoint || edit_.real(b) == kNoJoint) return;
    const auto unpaired_above = [&](int32_t joint) {
      std::vector<int32_t> chain;
      for (joint = parents[joint]; joint != kNoJoint && twins[joint] == kNoJoint;
           joint = parents[joint])
        chain.push_back(joint);
      return chain;
    };
    const std::array chains{unpaired_above(a), unpaired_above(b)};
    twins[a] = b;
    twins[b] = a;
    for (size_t i = 0; chains[0].size() == chains[1].size() && i < chains[0].size(); ++i) {
      twins[chains[0][i]] = chains[1][i];
      twins[chains[1][i]] = chains[0][i];
    }
  }

  void pair_roles(const Humanoid& body) {
    for (const int32_t joint : {body.hips, body.chest(), body.head}) pair_upward(joint, joint);
    for (size_t role = 2; role < 2 + kSideRoles; ++role)
      pair_upward(body.role(role), body.role(role + kSideRoles));
  }

  /// A rest pose that is no body's shows only which axes the twins share.
  [[nodiscard]] Mat3 guess_turn(int32_t joint, bool has_role) const {
    const BodyFrames& frames = edit_.analysis.frames;
    if (has_role && frames.rest_pose == RestPose::kDegenerate) {
      const Mat3 measured = reflection * frames.anatomical[twins[joint]].toRotationMatrix() *
                            Vec3(-1, 1, 1).asDiagonal() *
                            frames.anatomical[joint].toRotationMatrix().transpose();
      const Vec3 y = nearest_axis(measured.col(1));
      return frame_from(y, nearest_axis(across(measured.col(0), y))).toRotationMatrix();
    }
    const int32_t parent = skeleton_.parents[joint];
    return parent == kNoJoint ? Mat3::Identity() : turns[parent];
  }

  void fit_turn(int32_t joint, std::span<const int32_t> by_role) {
    const Humanoid& body = *edit_.analysis.humanoid.body;
    bool has_role =
        std::ranges::count(body.spine, joint) + std::ranges::count(body.neck, joint) > 0;
    for (size_t role = 0; role < kRoles; ++role) has_role = has_role || body.role(role) == joint;
    Mat3 sum = kGuessWeight * guess_turn(joint, has_role);
    const auto add = [&](const Vec3& own, const Vec3& twin) {
      if (std::min(own.norm(), twin.norm()) > kShortestBone * edit_.leg())
        sum += reflection * unit(twin) * unit(own).transpose();
    };
    for (const int32_t child : children_[joint]) {
      const int32_t twin = by_role[child];
      if (twin != kNoJoint && skeleton_.parents[twin] == twins[joint])
        add(skeleton_.offsets[child], skeleton_.offsets[twin]);
    }
    turns[joint] = nearest_rotation(sum);
    turns[twins[joint]] = reflection * turns[joint].transpose() * reflection;
  }

  /// Of the twin's children that are still free, the one whose reflection is nearest.
  [[nodiscard]] int32_t opposite_of(int32_t child) const {
    const int32_t parent = skeleton_.parents[child];
    const Vec3 wanted = reflection * turns[parent] * skeleton_.offsets[child];
    int32_t best = kNoJoint;
    double least = kTwinReach * edit_.leg();
    for (const int32_t other : children_[twins[parent]]) {
      const double gap = (skeleton_.offsets[other] - wanted).norm();
      if (twins[other] != kNoJoint || gap >= least) continue;
      least = gap;
      best = other;
    }
    return best;
  }

  void pair_children(int32_t joint) {
    for (const int32_t child : children_[joint]) {
      const int32_t other = twins[child] == kNoJoint ? opposite_of(child) : kNoJoint;
      if (other == kNoJoint || opposite_of(other) != child) continue;
      twins[child] = other;
      twins[other] = child;
    }
  }

  const EditedClip& edit_;
  const Skeleton& skeleton_;
  std::vector<std::vector<int32_t>> children_;
};

void mirror_rotations(EditedClip& edit, const Symmetry& symmetry) {
  const Clip& clip = edit.clip;
  // A reflection is a half turn and a change of sign, and two changes of sign are none.
  const Quat half(Mat3(-symmetry.reflection));
  std::vector<Quat> afters(symmetry.turns.size());
  for (size_t j = 0; j < afters.size(); ++j) afters[j] = half.conjugate() * Quat(symmetry.turns[j]);
  std::vector<Quat> worlds(afters.size());
  WorldPose pose(clip);
  for (size_t f = 0; f < clip.frame_count; ++f) {
    pose.move_to(f);
    for (int32_t j = 0; j < std::ssize(worlds); ++j) {
      const int32_t parent = clip.skeleton.parents[j];
      const Quat above = parent == kNoJoint ? Quat::Identity() : worlds[parent];
      const int32_t twin = symmetry.twins[j];
      worlds[j] = twin == kNoJoint ? multiply(above, edit.rotation(f, j))
                                   : multiply(half, multiply(pose.rotations()[twin], afters[j]));
      edit.rotation(f, j) = multiply(above.conjugate(), worlds[j]);
    }
  }
}

void mirror_translations(EditedClip& edit, const Symmetry& symmetry) {
  const Skeleton& skeleton = edit.clip.skeleton;
  for (const int32_t joint : std::vector(edit.clip.translated_joints)) {
    if (symmetry.twins[joint] != kNoJoint) edit.free_translation(symmetry.twins[joint]);
  }
  const std::vector<int32_t>& joints = edit.clip.translated_joints;
  std::vector<Vec3> old(skeleton.size());
  for (size_t f = 0; f < edit.clip.frame_count; ++f) {
    for (const int32_t joint : joints) old[joint] = edit.translation(f, joint);
    for (const int32_t joint : joints) {
      const int32_t twin = symmetry.twins[joint];
      if (twin == kNoJoint) continue;
      const int32_t parent = skeleton.parents[joint];
      const Mat3 map = parent == kNoJoint
                           ? symmetry.reflection
                           : Mat3(symmetry.turns[parent].transpose() * symmetry.reflection);
      // The body's place is reflected. A bone keeps its own length, and takes its twin's change.
      const bool is_place =
          joint == edit.pelvis || is_ancestor(skeleton.parents, joint, edit.pelvis);
      edit.translation(f, joint) =
          is_place ? Vec3(map * old[twin])
                   : Vec3(skeleton.offsets[joint] + map * (old[twin] - skeleton.offsets[twin]));
    }
  }
}

/// A joint keeps its own size, and takes its twin's change along the axes that lie opposite.
void mirror_scales(Clip& clip, const Symmetry& symmetry) {
  const Skeleton& skeleton = clip.skeleton;
  const std::vector<Affine> worlds = skeleton.rest_worlds();
  const std::vector<int32_t> old_joints = std::exchange(clip.scaled_joints, {});
  const std::vector<Vec3> old = std::exchange(clip.scales, {});
  const auto source_of = [&](int32_t joint) {
    return symmetry.twins[joint] == kNoJoint ? joint : symmetry.twins[joint];
  };
  for (int32_t joint = 0; joint < std::ssize(worlds); ++joint) {
    if (std::ranges::binary_search(old_joints, source_of(joint)))
      clip.scaled_joints.push_back(joint);
  }
  const size_t tracks = old_joints.size();
  clip.scales.resize(old.size());
  for (size_t t = 0; t < tracks; ++t) {
    const int32_t joint = clip.scaled_joints[t];
    const int32_t twin = source_of(joint);
    const size_t from = std::ranges::lower_bound(old_joints, twin) - old_joints.begin();
    for (int axis = 0; axis < 3; ++axis) {
      int opposite = axis;
      if (twin != joint) {
        const Vec3 way =
            symmetry.reflection * symmetry.turns[joint] * worlds[joint].linear().col(axis);
        rotate(decompose(worlds[twin]).rotation.conjugate(), way).cwiseAbs().maxCoeff(&opposite);
      }
      const double size = skeleton.rest(twin).scale[opposite];
      const double ratio = size == 0 ? 1 : skeleton.rest(joint).scale[axis] / size;
      for (size_t row = 0; row < old.size(); row += tracks)
        clip.scales[row + t][axis] = old[row + from][opposite] * ratio;
    }
  }
}

}  // namespace

void mirror(Clip& clip, const SourceHints& hints) {
  EditedClip edit(clip, hints);
  const Symmetry symmetry(edit);
  mirror_rotations(edit, symmetry);
  mirror_translations(edit, symmetry);
  take_from_world_axes(std::move(edit.clip), clip);
  mirror_scales(clip, symmetry);
}

}  // namespace marrow
