#pragma once

#include <memory>
#include <vector>

#include "base/limits.h"
#include "render/light.h"
#include "render/materials.h"
#include "render/surface.h"

namespace marrow::render {

/// One character or mesh, with all that is drawn on it. The lists have an entry for each vertex.
struct Subject {
  Subject(Surface own, std::vector<uint8_t> labels, Finish finish = {})
      : surface(std::move(own)),
        materials(std::move(finish), surface),
        parts(std::move(labels)),
        shaded_colours(parts.size()),
        clay_colours(parts.size()) {}

  Surface surface;
  Materials materials;
  std::vector<uint8_t> parts;
  std::vector<Rgb> shaded_colours;
  std::vector<Rgb> clay_colours;
};

using Subjects = std::span<const std::shared_ptr<Subject>>;

/// A sample names a face by its subject's index, above these bits, and its own.
constexpr int kFaceBits = 24;
static_assert(limits::kFaces <= size_t{1} << kFaceBits);

}  // namespace marrow::render
