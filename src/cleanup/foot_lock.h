#pragma once

#include <span>

#include "cleanup/legs.h"

namespace marrow {

/// How often a stage acted, and its largest move in metres.
struct Corrections {
  size_t count = 0;
  double largest = 0;

  void add(double metres) {
    ++count;
    largest = std::max(largest, metres);
  }
};

/// Holds the ankle still through each run of `held`, easing in and out. The spot is the median over
/// the frames where contact was `seen`, because bridged frames are the error being mended.
/// Each horizontal pull is added to `pulls`.
void lock_foot(std::span<LegPose> leg, const Flags& seen, const Flags& held, double fps,
               Corrections& pulls);

}  // namespace marrow
