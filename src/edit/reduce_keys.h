#pragma once

#include "edit/dense_track.h"

namespace marrow {

struct Reduction {
  double tolerance;  // in the units of the roots' space
  double shell;      // points this far from a joint are held to it too
  bool quantises;
};

struct ReducedTrack {
  static constexpr int32_t kLeftOut = -1;  // its node's own transform will do

  int32_t timeline = kLeftOut;
  int precision = 0;  // see StoredKeys
  std::vector<uint32_t> words;
};

struct ReducedKeys {
  std::vector<Timeline> timelines;
  std::vector<ReducedTrack> tracks;
};

/// Gives each track as few keys and bits as keep every node within the tolerance on every frame.
/// Errors are measured through the hierarchy, parents first, so a child allows for what is above
/// it. `nodes` stand as they do where no track drives them.
ReducedKeys reduce_keys(const Skeleton& nodes, std::span<const DenseTrack> tracks, size_t frames,
                        const Reduction& reduction);

}  // namespace marrow
