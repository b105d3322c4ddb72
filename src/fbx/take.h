#pragma once

#include <string>
#include <vector>

#include "model/clip.h"

namespace marrow::fbx {

struct WeightTrack {
  size_t morph;                 // among the character's
  std::vector<double> weights;  // for each frame
};

/// One of a file's animations. Its joints are the character's first bones.
struct Take {
  std::string name;
  std::string notes;  // see kNotesProperty
  Clip clip;
  std::vector<WeightTrack> morphs;
};

}  // namespace marrow::fbx
