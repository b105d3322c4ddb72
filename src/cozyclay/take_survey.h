#pragma once

#include <vector>

#include "camera/boxes.h"
#include "camera/framing.h"
#include "cozyclay/rig.h"

/// Reductions over every vertex of every frame of a take. No vertex is stored.
namespace marrow {

/// How a take is played.
struct Playback {
  Vec3 anchor = Vec3::Zero();
  Affine placement = Affine::Identity();
};

TakeFrame frame_of(const Take& take, size_t frame, const Vec3& anchor);

/// Adds the vertices, and the bones that the take moves.
void add_take(SupportFinder& finder, Rig& rig, const Take& take, const Playback& playback);

/// One result a frame, over the vertices.
std::vector<BoxContact> take_contacts(const Box& box, Rig& rig, const Take& take,
                                      const Playback& playback);

}  // namespace marrow
