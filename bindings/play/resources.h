#pragma once

#include "play/animator.h"
#include "play/skin_palette.h"
#include "values.h"

namespace marrow::js {

struct ArmatureResource : Resource {
  std::shared_ptr<Armature> armature;
};

struct ClipResource : Resource {
  std::shared_ptr<BoundClip> clip;
};

/// What a character and a crowd both have.
struct AnimatorResource : Resource {
  AnimatorResource(Address armature, Value raw_palette);

  Animator animator;
  SkinPalette palette;
};

inline Animator& animator_at(Address address) {
  return resource_at<AnimatorResource>(address).animator;
}

/// Numbers that calls take and give. As arguments and results, fractions would each cost JavaScript
/// an allocation.
struct Exchange {
  std::array<double, 1> seconds;
  std::array<double, 2> value;
  std::array<double, 3> stride;  // x, z and turn
  // Of a layer's current action.
  std::array<double, 1> time;
  std::array<double, 1> speed;
  std::array<double, 1> progress;
};
extern Exchange exchange;

}  // namespace marrow::js
