#pragma once

#include <span>
#include <vector>

#include "base/function_ref.h"
#include "render/image.h"
#include "render/lanes.h"

namespace marrow::render {

/// Corners snap to 1/256 of a pixel. Coverage is then exact in integers, so triangles that share an
/// edge leave no gap.
constexpr int kSubpixelBits = 8;
constexpr int32_t kSubpixels = 1 << kSubpixelBits;

/// Where Chromium puts a pixel's four samples, in subpixels from its top left corner.
constexpr I32x4 kSampleX{96, 224, 32, 160};
constexpr I32x4 kSampleY{224, 160, 96, 32};

/// No corner is further than this many pixels from the image's origin.
constexpr float kGuardPixels = 1 << 16;

struct Corner {
  int32_t x;  // subpixels
  int32_t y;
  float closeness;   // above zero, larger when nearer, and linear across the image
  int32_t unplaced;  // not zero for a point that must be clipped or dropped
};

/// `at` is x and y in pixels, then the closeness.
inline Corner snap(F32x4 at) {
  const I32x4 grid = __builtin_convertvector(
      __builtin_elementwise_roundeven(__builtin_shufflevector(at, at, 0, 1, 0, 1) * kSubpixels),
      I32x4);
  return {grid[0], grid[1], at[2], 0};
}

/// Whether a face is there at a pixel's x and y.
using Stencil = FunctionRef<bool(int32_t face, int32_t x, int32_t y)>;

struct FaceStyle {
  int32_t first_face = 0;
  bool is_one_sided = false;         // its corners then go anticlockwise, or it is not drawn
  const Stencil* stencil = nullptr;  // only for a buffer with faces
};

/// A depth buffer of four samples a pixel, over only the window that a drawing reaches.
class Samples {
 public:
  /// Empties the buffer. Without faces it keeps only closeness, which is faster.
  void clear(Rect window, bool with_faces);

  /// Fills every face whose corners are all placed.
  void fill(std::span<const Corner> corners, std::span<const uint32_t> faces,
            const FaceStyle& style = {});

  [[nodiscard]] const Rect& window() const { return window_; }

  /// Zero where nothing was drawn.
  F32x4& closeness(int32_t x, int32_t y) { return closeness_[index(x, y)]; }
  [[nodiscard]] F32x4 closeness(int32_t x, int32_t y) const { return closeness_[index(x, y)]; }
  [[nodiscard]] I32x4 faces(int32_t x, int32_t y) const { return faces_[index(x, y)]; }

 private:
  [[nodiscard]] size_t index(int32_t x, int32_t y) const {
    return static_cast<size_t>(y - window_.top) * (window_.right - window_.left) +
           (x - window_.left);
  }

  Rect window_;
  bool with_faces_ = false;
  std::vector<F32x4> closeness_;
  std::vector<I32x4> faces_;
};

}  // namespace marrow::render
