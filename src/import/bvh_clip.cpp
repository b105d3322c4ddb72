#include "import/bvh_clip.h"

#include <algorithm>

#include "base/limits.h"
#include "import/euler_channels.h"
#include "import/position_rule.h"

namespace marrow {
namespace {

constexpr double kUnitScaleTolerance = 1e-4;

void fill_translations(const BvhFile& file, PositionRule rule, Clip& clip) {
  const size_t tracks = clip.translated_joints.size();
  const size_t width = file.channels.size();
  clip.translations.clear();
  clip.translations.reserve(file.frame_count * tracks);
  for (size_t f = 0; f < file.frame_count; ++f) {
    for (const int32_t joint : clip.translated_joints) {
      clip.translations.push_back(file.skeleton.offsets[joint]);
    }
  }
  for (size_t c = 0; c < width; ++c) {
    const BvhChannel& channel = file.channels[c];
    if (channel.kind != BvhChannel::kPosition) continue;
    const size_t track = std::ranges::lower_bound(clip.translated_joints, channel.joint) -
                         clip.translated_joints.begin();
    const double base =
        rule == PositionRule::kAdd ? file.skeleton.offsets[channel.joint][channel.axis] : 0;
    for (size_t f = 0; f < file.frame_count; ++f) {
      const double position = base + file.values[f * width + c];
      if (base != 0) check_limit(std::abs(position), limits::kMagnitude, "a position plus OFFSET");
      clip.translations[f * tracks + track][channel.axis] = position;
    }
  }
}

std::vector<int32_t> joints_with_positions(const BvhFile& file) {
  std::vector<bool> has_position(file.skeleton.size());
  for (const BvhChannel& channel : file.channels) {
    if (channel.kind == BvhChannel::kPosition) has_position[channel.joint] = true;
  }
  std::vector<int32_t> joints;
  for (int32_t j = 0; j < std::ssize(has_position); ++j) {
    if (has_position[j]) joints.push_back(j);
  }
  return joints;
}

/// A bone with position channels may have no OFFSET, as ours have none. It rests at its mean
/// place. The joints above the first fork are left alone, since their channels are the body's
/// travel.
void recover_offsets(Clip& clip) {
  const std::vector<int32_t>& parents = clip.skeleton.parents;
  int32_t fork = 0;
  while (std::ranges::count(parents, fork) == 1) ++fork;
  const size_t tracks = clip.translated_joints.size();
  for (size_t t = 0; t < tracks; ++t) {
    const int32_t joint = clip.translated_joints[t];
    Vec3& offset = clip.skeleton.offsets[joint];
    if (joint <= fork || parents[joint] == kNoJoint || !offset.isZero(0)) continue;
    for (size_t i = t; i < clip.translations.size(); i += tracks) offset += clip.translations[i];
    offset /= static_cast<double>(clip.frame_count);
  }
}

void warn_of_scale(const BvhFile& file, Warnings& warnings) {
  const size_t width = file.channels.size();
  for (size_t c = 0; c < width; ++c) {
    if (file.channels[c].kind != BvhChannel::kScale) continue;
    for (size_t f = 0; f < file.frame_count; ++f) {
      if (std::abs(file.values[f * width + c] - 1) <= kUnitScaleTolerance) continue;
      warnings.push_back(
          {"scale-ignored", join({"joint ", quote(file.skeleton.names[file.channels[c].joint]),
                                  " is scaled at frame ", f, "; scale channels are ignored."})});
      return;
    }
  }
}

}  // namespace

BvhClip clip_from_bvh(const BvhFile& file, std::optional<PositionRule> rule) {
  BvhClip result{.clip = {.skeleton = file.skeleton,
                          .frame_count = file.frame_count,
                          .frame_time = file.frame_time,
                          .rotations = rotations_from_channels(file),
                          .translated_joints = joints_with_positions(file)},
                 .warnings = file.warnings};
  fill_translations(file, PositionRule::kReplace, result.clip);
  if (rule ? *rule == PositionRule::kAdd : positions_add_to_offsets(result.clip)) {
    result.position_rule = PositionRule::kAdd;
    fill_translations(file, PositionRule::kAdd, result.clip);
  }
  recover_offsets(result.clip);
  warn_of_scale(file, result.warnings);
  return result;
}

}  // namespace marrow
