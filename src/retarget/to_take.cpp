#include "retarget/to_take.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "import/euler_channels.h"
#include "motion/retime.h"
#include "retarget/studio_preset.h"

namespace marrow {
namespace {

constexpr double kCentimetre = 0.01;
// A frame time printed with six decimals is this close to its whole rate.
constexpr double kWholeRateTolerance = 2e-4;
// Smoothing passes grow with the square of the rate.
constexpr double kMaxFilterFps = 1000;

/// The unit in which the performer is nearest to cskel27's size; centimetres wherever plausible.
double guess_metres_per_unit(double scale) {
  const auto misfit = [&](double unit) { return std::max(unit / scale, scale / unit); };
  if (misfit(kCentimetre) < 2) return kCentimetre;
  return std::ranges::min({1.0, 0.1, 0.0254, kCentimetre, 0.001}, {}, misfit);
}

TakeConversion finish(const Clip& clip, const TransferPlan& plan, Cleanup cleanup, double fps,
                      double metres_per_unit) {
  Conversion conversion = convert(clip, plan, cleanup, fps);
  WorldPose first(clip);
  first.move_to(0);
  TakeConversion result{.take = take_from_clip(conversion.clip, fps),
                        .stance = std::move(conversion.stance),
                        .report = std::move(conversion.report),
                        .source_start = first.positions()[plan.travel_joint] * metres_per_unit};
  result.take.person_scale = metres_per_unit / plan.scale;
  return result;
}

}  // namespace

TakeConversion clip_to_take(const Clip& clip, Cleanup cleanup) {
  const TransferPlan plan = studio_plan(clip.skeleton);
  if (!rests_like_cskel27(clip.skeleton, plan.source_roles)) {
    fail("unsupported-rest-pose",
         {"the skeleton does not rest in a T-pose that faces +Z with +Y up. Export it in one."});
  }
  const double rate = 1 / clip.frame_time;
  const double fps = std::clamp(std::round(rate), 1.0, limits::kTakeFps);
  const size_t resampled_frames = retimed_frame_count(clip.frame_count, fps / rate);
  const bool keeps_frames =
      std::abs(rate / fps - 1) <= kWholeRateTolerance || resampled_frames == clip.frame_count;
  check_take_timing(keeps_frames ? clip.frame_count : resampled_frames, fps);
  const double unit = guess_metres_per_unit(plan.scale);
  if (keeps_frames) return finish(clip, plan, cleanup, fps, unit);
  TakeConversion result = finish(retime(clip, fps), plan, cleanup, fps, unit);
  result.warnings.push_back(
      {"resampled", join({"a take needs a whole rate of at most ", limits::kTakeFps, " fps, so ",
                          std::round(rate * 1000) / 1000, " fps became ", fps, "."})});
  return result;
}

TakeConversion studio_bvh_to_take(const BvhFile& file) {
  TransferPlan plan = studio_plan(file.skeleton);
  plan.travel_joint = 0;
  const double fps = std::max(1.0, std::round(1 / file.frame_time));
  check_limit(fps, kMaxFilterFps, "the frame rate");
  Clip clip{.skeleton = file.skeleton,
            .frame_count = file.frame_count,
            .frame_time = file.frame_time,
            .rotations = rotations_from_channels(file),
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
  return finish(clip, plan, Cleanup::kVideo, fps, kCentimetre);
}

}  // namespace marrow
