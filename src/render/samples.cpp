#include "render/samples.h"

#include <algorithm>
#include <bit>

namespace marrow::render {
namespace {

using I64x4 = int64_t __attribute__((vector_size(32)));

// Up to this size in subpixels, a triangle's edge functions fit 32 bits.
constexpr int32_t kSmallTriangle = 1 << 14;
constexpr int32_t kFirstSample = 32;

enum class Fill : uint8_t { kCloseness, kFaces, kStencilled };

struct Canvas {
  F32x4* closeness;
  I32x4* faces;
  I32x4 first_pixel;  // x, y, x, y
  I32x4 last_pixel;
  int32_t stride;
  FaceStyle style;
};

/// A triangle's corners in lanes, the first of them again in the fourth.
struct Triangle {
  I32x4 x;  // subpixels from the first pixel to visit
  I32x4 y;
  F32x4 closeness;
};

template <int A, int B, int C, class Lanes>
[[gnu::always_inline]] inline void reorder(const Lanes& from, Lanes& to) {
  to = __builtin_shufflevector(from, from, A, B, C, A);
}

/// Each lane of `along_x`, `along_y` and `start` belongs to the edge across from one corner.
template <Fill Mode, class Lanes>
[[gnu::always_inline]] inline void scan(const Canvas& canvas, const Triangle& triangle,
                                        size_t first_index, I32x4 size, int32_t face) {
  const Lanes x = __builtin_convertvector(triangle.x, Lanes);
  const Lanes y = __builtin_convertvector(triangle.y, Lanes);
  Lanes x1, y1, x2, y2;
  reorder<1, 2, 0>(x, x1), reorder<1, 2, 0>(y, y1);
  reorder<2, 0, 1>(x, x2), reorder<2, 0, 1>(y, y2);
  Lanes along_x = y1 - y2;
  Lanes along_y = x2 - x1;
  const Lanes areas = along_x * (x - x1) + along_y * (y - y1);  // the same in every lane
  if (areas[0] == 0 || (canvas.style.is_one_sided && areas[0] > 0)) return;
  const Lanes is_back = areas < 0;
  along_x = (along_x ^ is_back) - is_back;
  along_y = (along_y ^ is_back) - is_back;
  // A sample on an edge goes to the triangle that has it on its top or left.
  const Lanes loses_ties = (along_x < 0) | ((along_x == 0) & (along_y < 0));
  const Lanes start = loses_ties - along_x * x1 - along_y * y1;

  const Lanes sample_x = __builtin_convertvector(kSampleX, Lanes);
  const Lanes sample_y = __builtin_convertvector(kSampleY, Lanes);
  Lanes row0 = start[0] + along_x[0] * sample_x + along_y[0] * sample_y;
  Lanes row1 = start[1] + along_x[1] * sample_x + along_y[1] * sample_y;
  Lanes row2 = start[2] + along_x[2] * sample_x + along_y[2] * sample_y;
  const Lanes step_x = along_x * kSubpixels;
  const Lanes step_y = along_y * kSubpixels;
  const F32x4 base = splat_lane<0>(triangle.closeness);
  const F32x4 slopes =
      (triangle.closeness - base) / simd::abs(__builtin_convertvector(areas, F32x4));

  for (int32_t row = 0; row <= size[1]; ++row, first_index += canvas.stride) {
    Lanes edge0 = row0, edge1 = row1, edge2 = row2;
    for (size_t i = first_index; i <= first_index + size[0]; ++i) {
      const F32x4 closeness = base + __builtin_convertvector(edge1, F32x4) * splat_lane<1>(slopes) +
                              __builtin_convertvector(edge2, F32x4) * splat_lane<2>(slopes);
      const I32x4 inside = __builtin_convertvector((edge0 | edge1 | edge2) >= 0, I32x4);
      I32x4 wins = inside & (closeness > canvas.closeness[i]);
      if constexpr (Mode == Fill::kStencilled) {
        const auto at = static_cast<int32_t>(i);
        if (lane_bits(wins) != 0 &&
            !(*canvas.style.stencil)(face, canvas.first_pixel[0] + at % canvas.stride,
                                     canvas.first_pixel[1] + at / canvas.stride))
          wins = I32x4{};
      }
      canvas.closeness[i] = wins ? closeness : canvas.closeness[i];
      if constexpr (Mode != Fill::kCloseness)
        canvas.faces[i] = wins ? face + I32x4{} : canvas.faces[i];
      edge0 += step_x[0], edge1 += step_x[1], edge2 += step_x[2];
    }
    row0 += step_y[0], row1 += step_y[1], row2 += step_y[2];
  }
}

template <Fill Mode>
[[gnu::noinline]] void scan_large(const Canvas& canvas, const Triangle& triangle,
                                  size_t first_index, I32x4 size, int32_t face) {
  scan<Mode, I64x4>(canvas, triangle, first_index, size, face);
}

template <Fill Mode>
[[gnu::always_inline]] inline void fill_triangle(const Canvas& canvas, I32x4 a, I32x4 b, I32x4 c,
                                                 int32_t face) {
  const I32x4 low = __builtin_elementwise_min(__builtin_elementwise_min(a, b), c);
  const I32x4 high = __builtin_elementwise_max(__builtin_elementwise_max(a, b), c);
  if (high[3] != 0) return;
  const I32x4 first = __builtin_elementwise_max(
      (__builtin_shufflevector(low, low, 0, 1, 0, 1) + (kFirstSample - 1)) >> kSubpixelBits,
      canvas.first_pixel);
  const I32x4 last = __builtin_elementwise_min(
      (__builtin_shufflevector(high, high, 0, 1, 0, 1) - kFirstSample) >> kSubpixelBits,
      canvas.last_pixel);
  const I32x4 size = last - first;
  if (lane_bits(size < 0) != 0) return;

  const I32x4 ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const I32x4 closeness_ab = __builtin_shufflevector(a, b, 2, 6, 2, 6);
  const I32x4 origin = first * kSubpixels;
  const Triangle triangle{
      __builtin_shufflevector(ab, c, 0, 1, 4, 0) - origin[0],
      __builtin_shufflevector(ab, c, 2, 3, 5, 2) - origin[1],
      std::bit_cast<F32x4>(__builtin_shufflevector(closeness_ab, c, 0, 1, 6, 0))};
  const I32x4 offset = first - canvas.first_pixel;
  const size_t first_index = static_cast<size_t>(offset[1]) * canvas.stride + offset[0];
  if (high[0] - low[0] < kSmallTriangle && high[1] - low[1] < kSmallTriangle) [[likely]] {
    scan<Mode, I32x4>(canvas, triangle, first_index, size, face);
  } else {
    scan_large<Mode>(canvas, triangle, first_index, size, face);
  }
}

/// The canvas is a copy, which the compiler knows that no sample overlaps.
template <Fill Mode>
void fill_all(const Canvas canvas, std::span<const Corner> corners,
              std::span<const uint32_t> faces) {
  const auto corner = [&](size_t i) { return std::bit_cast<I32x4>(corners[faces[i]]); };
  int32_t face = canvas.style.first_face;
  for (size_t i = 0; i < faces.size(); i += 3, ++face) {
    fill_triangle<Mode>(canvas, corner(i), corner(i + 1), corner(i + 2), face);
  }
}

}  // namespace

void Samples::clear(Rect window, bool with_faces) {
  const size_t count = window.empty() ? 0
                                      : static_cast<size_t>(window.right - window.left) *
                                            (window.bottom - window.top);
  window_ = {};  // stays so if there is no room
  closeness_.assign(count, splat(0));
  if (with_faces) faces_.resize(count);
  with_faces_ = with_faces;
  if (count > 0) window_ = window;
}

void Samples::fill(std::span<const Corner> corners, std::span<const uint32_t> faces,
                   const FaceStyle& style) {
  const auto [left, top, right, bottom] = window_;
  const Canvas canvas{closeness_.data(),
                      faces_.data(),
                      I32x4{left, top, left, top},
                      I32x4{right, bottom, right, bottom} - 1,
                      right - left,
                      style};
  if (!with_faces_) {
    fill_all<Fill::kCloseness>(canvas, corners, faces);
  } else if (style.stencil == nullptr) {
    fill_all<Fill::kFaces>(canvas, corners, faces);
  } else {
    fill_all<Fill::kStencilled>(canvas, corners, faces);
  }
}

}  // namespace marrow::render
