#pragma once

#include "base/error.h"
#include "cozyclay/take.h"
#include "formats/bvh.h"
#include "humanoid/clip_analysis.h"
#include "retarget/convert.h"

namespace marrow {

struct TakeConversion {
  Take take;
  Stance stance;
  CleanupReport report;
  ClipAnalysis source;
  Vec3 source_start = Vec3::Zero();  // for CozyClay's converter: the first root position, in metres
  Warnings warnings;
};

/// A clip as a CozyClay take, resampled when its rate is not one that CozyClay accepts.
TakeConversion clip_to_take(const Clip& clip, Cleanup cleanup, const SourceHints& hints = {});

/// Exactly CozyClay's converter: centimetres, the rate rounded, the full clean-up, and travel
/// from the first joint's position channels alone.
TakeConversion studio_bvh_to_take(const BvhFile& file);

}  // namespace marrow
