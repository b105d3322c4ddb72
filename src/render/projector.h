#pragma once

#include <vector>

#include "render/samples.h"
#include "render/subject.h"
#include "render/view.h"

namespace marrow::render {

/// Draws subjects in perspective, clipped at the near plane. Closeness is one over depth.
class Projector {
 public:
  /// Their surfaces and materials are up to date.
  void draw(Subjects subjects, const View& view, bool with_faces, Samples& samples);

 private:
  std::vector<std::vector<Corner>> corners_;  // by subject
};

}  // namespace marrow::render
