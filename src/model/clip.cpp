#include "model/clip.h"

#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/limits.h"

namespace marrow {
namespace {

void check_vectors(std::span<const Vec3> vectors, const char* name) {
  for (size_t i = 0; i < vectors.size(); ++i) {
    if (!(vectors[i].array().abs() <= limits::kMagnitude).all()) {
      fail("bad-argument", {"clip.", name, " is not finite, or too large, at vector ", i, "."});
    }
  }
}

void check_track_joints(std::span<const int32_t> tracked, size_t joints, const char* name) {
  int32_t previous = kNoJoint;
  for (const int32_t joint : tracked) {
    if (joint <= previous || std::cmp_greater_equal(joint, joints)) {
      fail("bad-argument", {"clip.", name, " must be ascending joint indices."});
    }
    previous = joint;
  }
}

}  // namespace

std::vector<Trs> Clip::locals_at(size_t frame) const {
  std::vector<Trs> locals(skeleton.size());
  for (size_t j = 0; j < locals.size(); ++j) {
    locals[j] = skeleton.rest(j);
    locals[j].rotation = rotations_at(frame)[j];
  }
  for (size_t t = 0; t < translated_joints.size(); ++t) {
    locals[translated_joints[t]].translation = translations[frame * translated_joints.size() + t];
  }
  for (size_t t = 0; t < scaled_joints.size(); ++t) {
    locals[scaled_joints[t]].scale = scales[frame * scaled_joints.size() + t];
  }
  return locals;
}

void check_clip_size(size_t frames, size_t joints, double frame_time) {
  check_limit(frames, limits::kFrames, "the frame count");
  check_limit(static_cast<double>(frames) * static_cast<double>(joints), limits::kJointSamples,
              "frames times joints");
  if (!(frame_time >= limits::kMinFrameSeconds && frame_time <= limits::kMaxFrameSeconds)) {
    fail("limit-exceeded", {"the frame time is ", frame_time, " s; it must be from ",
                            limits::kMinFrameSeconds, " to ", limits::kMaxFrameSeconds, " s."});
  }
}

void check_and_normalise(Clip& clip) {
  const size_t joints = clip.skeleton.size();
  check_and_normalise(clip.skeleton, "bad-argument");
  check_clip_size(clip.frame_count, joints, clip.frame_time);
  check_vectors(clip.translations, "translations");
  check_vectors(clip.scales, "scales");
  check_track_joints(clip.translated_joints, joints, "translatedJoints");
  check_track_joints(clip.scaled_joints, joints, "scaledJoints");
  for (const EndSite& site : clip.skeleton.end_sites) {
    if (site.parent < 0 || std::cmp_greater_equal(site.parent, joints)) {
      fail("bad-argument", {"clip.endSiteParents holds ", site.parent, ", which is no joint."});
    }
    check_vectors({&site.offset, 1}, "endSiteOffsets");
  }
  for (size_t i = 0; i < clip.rotations.size(); ++i) {
    const double squared = clip.rotations[i].squaredNorm();
    if (std::abs(squared - 1) < 1e-12) continue;
    if (!(squared > 1e-12 && squared < limits::kMagnitude)) {
      fail("bad-argument", {"clip.rotations is zero or not finite at frame ", i / joints,
                            ", joint ", quote(clip.skeleton.names[i % joints]), "."});
    }
    clip.rotations[i].normalize();
  }
}

std::span<const Vec3> TranslationReader::at(size_t frame) {
  const size_t tracks = clip_->translated_joints.size();
  for (size_t t = 0; t < tracks; ++t) {
    current_[clip_->translated_joints[t]] = clip_->translations[frame * tracks + t];
  }
  return current_;
}

WorldPose::WorldPose(const Clip& clip, std::span<const int32_t> wanted)
    : clip_(&clip),
      joints_(with_ancestors(clip.skeleton.parents, wanted)),
      translations_(clip),
      rotations_(clip.skeleton.size()),
      positions_(clip.skeleton.size()) {
  if (!wanted.empty()) return;
  joints_.resize(clip.skeleton.size());
  std::iota(joints_.begin(), joints_.end(), 0);
}

void WorldPose::move_to(size_t frame) {
  const std::span<const Quat> local = clip_->rotations_at(frame);
  const std::span<const Vec3> translations = translations_.at(frame);
  for (const int32_t j : joints_) {
    const int32_t parent = clip_->skeleton.parents[j];
    if (parent == kNoJoint) {
      rotations_[j] = local[j];
      positions_[j] = translations[j];
    } else {
      rotations_[j] = rotations_[parent] * local[j];
      positions_[j] = positions_[parent] + rotations_[parent] * translations[j];
    }
  }
}

std::vector<Vec3> joint_positions(const Clip& clip) {
  std::vector<Vec3> positions;
  positions.reserve(clip.rotations.size());
  WorldPose pose(clip);
  const bool is_scaled = !clip.skeleton.rest_scales.empty() || !clip.scales.empty();
  for (size_t f = 0; f < clip.frame_count; ++f) {
    if (is_scaled) {
      std::vector<Affine> locals;
      for (const Trs& local : clip.locals_at(f)) locals.push_back(compose(local));
      for (const Affine& world : local_to_world(clip.skeleton.parents, locals)) {
        positions.emplace_back(world.translation());
      }
      continue;
    }
    pose.move_to(f);
    positions.insert(positions.end(), pose.positions().begin(), pose.positions().end());
  }
  return positions;
}

}  // namespace marrow
