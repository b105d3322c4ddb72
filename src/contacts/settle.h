#pragma once

#include "cleanup/floor_guard.h"
#include "contacts/puppet.h"
#include "contacts/touches.h"

namespace marrow {

struct WorstFrame {
  size_t frame = 0;
  double metres = 0;

  void note(size_t at, double value) {
    if (value > metres) *this = {at, value};
  }
};

struct WorstFrames {
  WorstFrame shift;  // of the whole body
  // What is left.
  WorstFrame depth;    // under the floor
  WorstFrame gap;      // under a part that rests on it
  WorstFrame slide;    // of a part that should stay put, in a second
  WorstFrame overlap;  // of an arm and the trunk or the head
};

struct SettleReport {
  Corrections holds;
  FloorCorrections lifts;
  WorstFrames worst;
};

/// A puppet's motion: frames x joints of world rotations, and the hips' places.
struct PuppetMotion {
  std::span<Quat> worlds;
  std::span<Vec3> root;
  double fps;
};

/// Corrects the motion, so that it has the performer's contacts and nothing is under the floor.
SettleReport settle(const Puppet& puppet, PuppetMotion motion, std::span<const Markers> performer,
                    const Touches& touches, bool feet_only);

}  // namespace marrow
