#include "cozyclay/to_take.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "cozyclay/transfer_preset.h"
#include "edit/retime.h"
#include "import/euler_channels.h"
#include "retarget/anatomical_plan.h"

namespace marrow {
namespace {

constexpr double kCentimetre = 0.01;
// A frame time printed with six decimals is this close to its whole rate.
constexpr double kWholeRateTolerance = 2e-4;

/// Where CozyClay's converter gives a sound result, its result is ours.
bool suits_studio_preset(const Clip& clip, const ClipAnalysis& analysis, const SourceHints& hints) {
  return hints.roles.empty() && analysis.frames.rest_pose == RestPose::kT &&
         analysis.up == Vec3::UnitY() && analysis.rest_up == Vec3::UnitY() &&
         analysis.facing == Vec3::UnitZ() && has_studio_names(clip.skeleton) &&
         !analysis.has_glitches;
}

TakeConversion finish(const Clip& clip, const TransferPlan& plan, Cleanup cleanup, double fps,
                      double metres_per_unit) {
  Conversion conversion = convert(clip, plan, cleanup, fps);
  TakeConversion result{.take = take_from_clip(conversion.clip, fps),
                        .stance = std::move(conversion.stance),
                        .report = std::move(conversion.report)};
  result.take.person_scale = metres_per_unit / plan.scale;
  return result;
}

}  // namespace

TakeConversion clip_to_take(const Clip& clip, Cleanup cleanup, const SourceHints& hints) {
  ClipAnalysis analysis = analyse(clip, hints);
  const TransferPlan plan = cleanup == Cleanup::kVideo && suits_studio_preset(clip, analysis, hints)
                                ? studio_plan(clip.skeleton)
                                : anatomical_plan(analysis, cskel27_target(), cleanup);
  const double rate = 1 / clip.frame_time;
  const double fps = std::clamp(std::round(rate), 1.0, limits::kTakeFps);
  const size_t resampled_frames = retimed_frame_count(clip.frame_count, fps / rate);
  const bool keeps_frames =
      std::abs(rate / fps - 1) <= kWholeRateTolerance || resampled_frames == clip.frame_count;
  const size_t frames = keeps_frames ? clip.frame_count : resampled_frames;
  if (frames > limits::kTakeFrames) {
    fail("too-long",
         {"a take holds at most ", limits::kTakeFrames, " frames, which at ", fps, " fps is ",
          std::floor(limits::kTakeFrames / fps), " s, and this has ", frames, "."});
  }
  const double unit = analysis.metres_per_unit;
  TakeConversion result = keeps_frames ? finish(clip, plan, cleanup, fps, unit)
                                       : finish(retime(clip, fps), plan, cleanup, fps, unit);
  result.warnings = analysis.warnings;
  warn_of_uneven_floor(analysis, cleanup, result.warnings);
  result.source = std::move(analysis);
  if (keeps_frames) return result;
  result.warnings.push_back(
      {"resampled", join({"a take needs a whole rate of at most ", limits::kTakeFps, " fps, so ",
                          std::round(rate * 1000) / 1000, " fps became ", fps, "."})});
  return result;
}

TakeConversion studio_bvh_to_take(const BvhFile& file) {
  TransferPlan plan = studio_plan(file.skeleton);
  plan.source.travel_joints = {0, 0};
  const double fps = std::max(1.0, std::round(1 / file.frame_time));
  std::vector<int32_t> copied(plan.drives.size());
  std::ranges::transform(plan.drives, copied.begin(), &Drive::from);
  Clip clip{
      .skeleton = file.skeleton,
      .frame_count = file.frame_count,
      .frame_time = file.frame_time,
      .rotations = rotations_from_channels(file, with_ancestors(file.skeleton.parents, copied)),
      .translated_joints = {0},
      .translations = std::vector<Vec3>(file.frame_count, Vec3::Zero())};
  const size_t width = file.channels.size();
  for (size_t c = 0; c < width; ++c) {
    const BvhChannel& channel = file.channels[c];
    if (channel.joint != 0 || channel.kind != BvhChannel::kPosition) continue;
    for (size_t f = 0; f < file.frame_count; ++f) {
      clip.translations[f][channel.axis] = file.values[f * width + c];
    }
  }
  TakeConversion result = finish(clip, plan, Cleanup::kVideo, fps, kCentimetre);
  result.source_start = clip.translations[0] * kCentimetre;
  return result;
}

}  // namespace marrow
