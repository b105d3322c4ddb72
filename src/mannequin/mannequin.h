#pragma once

#include "model/character.h"
#include "model/clip.h"

namespace marrow {

/// A smooth body 1.86 m tall, in a T-pose that faces +Z, with Mixamo's bone names.
Character mannequin();

/// Four seconds of the mannequin's skeleton walking along +Z, in centimetres.
Clip sample_walk();

}  // namespace marrow
