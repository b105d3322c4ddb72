#pragma once

#include "play/frame_poser.h"
#include "retarget/target.h"

namespace marrow {

/// One value a frame, in the target's units.
struct FootMeasures {
  std::vector<float> slide;  // a second, along the floor; zero where the foot is not planted
  std::vector<float>
      penetration;  // of the foot's outline, or without one its sole, below the floor
};

/// `poser` places the target's bones by `target_to_world`. `contact` has a flag for each frame.
FootMeasures measure_foot(const Target& target, size_t side, FramePoser& poser,
                          std::span<const uint8_t> contact, double frame_time);

}  // namespace marrow
