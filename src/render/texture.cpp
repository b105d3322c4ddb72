#include "render/texture.h"

#include <algorithm>
#include <cmath>

#include "render/light.h"

namespace marrow::render {
namespace {

// Further out than this, a float cannot tell one texel from the next.
constexpr float kMostTexels = 1 << 24;

F32x4 texel_of(const Gamma& gamma, const Image& image, size_t x, size_t y) {
  const uint8_t* rgba = &image.pixels[(y * image.shape.width + x) * 4];
  F32x4 colour = gamma.linear(rgba);
  colour[3] = static_cast<float>(rgba[3]) * (1.0F / 255);
  return colour;
}

Image halved(const Image& from) {
  const Gamma& gamma = Gamma::tables();
  const ImageShape shape{std::max<size_t>(from.shape.width / 2, 1),
                         std::max<size_t>(from.shape.height / 2, 1), 4};
  Image to{shape, Bytes(shape.row_bytes() * shape.height)};
  uint8_t* out = to.pixels.data();
  // Of an odd number of texels, the middle one is left out, so that the level stays centred.
  const auto pair_at = [](size_t at, size_t size) {
    const size_t first = 2 * at + (size % 2 == 1 && 4 * at > size ? 1 : 0);
    return std::pair(first, std::min(first + 1, size - 1));
  };
  for (size_t y = 0; y < shape.height; ++y) {
    const auto [top, bottom] = pair_at(y, from.shape.height);
    for (size_t x = 0; x < shape.width; ++x, out += 4) {
      const auto [left, right] = pair_at(x, from.shape.width);
      const F32x4 sum = texel_of(gamma, from, left, top) + texel_of(gamma, from, right, top) +
                        texel_of(gamma, from, left, bottom) + texel_of(gamma, from, right, bottom);
      std::ranges::copy(gamma.encoded(sum / 4), out);
      out[3] = static_cast<uint8_t>(std::lrint(sum[3] * (255.0F / 4)));
    }
  }
  return to;
}

size_t wrapped(int32_t at, size_t size, Wrap wrap) {
  const auto count = static_cast<int32_t>(size);
  if (at >= 0 && at < count) return at;
  if (wrap == Wrap::kClamp) return at < 0 ? 0 : size - 1;
  const int32_t period = wrap == Wrap::kMirror ? 2 * count : count;
  const int32_t within = (at % period + period) % period;
  return within < count ? within : period - 1 - within;
}

F32x4 bilinear(const Image& image, const Footprint& at, const Sampler& sampler, bool is_nearest) {
  const auto [width, height] = std::pair(image.shape.width, image.shape.height);
  const F32x4 scaled{at.u[0] * static_cast<float>(width), at.v[0] * static_cast<float>(height)};
  const F32x4 place = simd::min(splat(kMostTexels),
                                simd::max(splat(-kMostTexels), scaled - (is_nearest ? 0 : 0.5F)));
  const F32x4 whole = __builtin_elementwise_floor(place);
  const I32x4 first = __builtin_convertvector(whole, I32x4);
  const F32x4 share = is_nearest ? splat(0) : place - whole;
  const size_t left = wrapped(first[0], width, sampler.wraps[0]);
  const size_t right = wrapped(first[0] + 1, width, sampler.wraps[0]);
  const Gamma& gamma = Gamma::tables();
  const auto row = [&](int32_t at_y) {
    const size_t y = wrapped(at_y, height, sampler.wraps[1]);
    const F32x4 start = texel_of(gamma, image, left, y);
    return start + (texel_of(gamma, image, right, y) - start) * splat_lane<0>(share);
  };
  const F32x4 top = row(first[1]);
  return top + (row(first[1] + 1) - top) * splat_lane<1>(share);
}

}  // namespace

Texture::Texture(Image image) {
  uint8_t least = 255;
  for (size_t i = 3; i < image.pixels.size(); i += 4) least = std::min(least, image.pixels[i]);
  least_alpha_ = static_cast<float>(least) / 255;
  levels_.push_back(std::move(image));
  while (levels_.back().pixels.size() > 4) levels_.push_back(halved(levels_.back()));
}

F32x4 Texture::sample(const Footprint& at, const Sampler& sampler) const {
  const F32x4 across = (at.u - at.u[0]) * static_cast<float>(levels_[0].shape.width);
  const F32x4 down = (at.v - at.v[0]) * static_cast<float>(levels_[0].shape.height);
  const F32x4 steps = across * across + down * down;
  const float longest = std::max(steps[1], steps[2]);
  if (!(longest > 1)) return bilinear(levels_[0], at, sampler, sampler.is_pixelated);
  const float level = std::min(std::log2(longest) / 2, static_cast<float>(levels_.size() - 1));
  const auto finer = static_cast<size_t>(level);
  const F32x4 fine = bilinear(levels_[finer], at, sampler, false);
  const F32x4 coarse =
      bilinear(levels_[std::min(finer + 1, levels_.size() - 1)], at, sampler, false);
  return fine + (coarse - fine) * (level - static_cast<float>(finer));
}

Bytes Texture::covering(int32_t width, int32_t height) const {
  const auto own_width = static_cast<float>(levels_[0].shape.width);
  const auto own_height = static_cast<float>(levels_[0].shape.height);
  const float step = std::min(own_width / width, own_height / height);
  const Gamma& gamma = Gamma::tables();
  Bytes pixels(static_cast<size_t>(width) * height * 3);
  uint8_t* out = pixels.data();
  const Image& whole = levels_[0];
  // A plain colour and an image that fits need no filter.
  const bool is_plain = levels_.size() == 1;
  if (is_plain || (own_width == width && own_height == height)) {
    for (size_t i = 0; i < pixels.size() / 3; ++i)
      std::copy_n(&whole.pixels[is_plain ? 0 : i * 4], 3, out + i * 3);
    return pixels;
  }
  for (int32_t y = 0; y < height; ++y) {
    const F32x4 v = (F32x4{0.5F, 0.5F, 1.5F} + (y - height / 2.0F)) * (step / own_height) + 0.5F;
    for (int32_t x = 0; x < width; ++x, out += 3) {
      const F32x4 u = (F32x4{0.5F, 1.5F, 0.5F} + (x - width / 2.0F)) * (step / own_width) + 0.5F;
      std::ranges::copy(gamma.encoded(sample({u, v}, {{Wrap::kClamp, Wrap::kClamp}})), out);
    }
  }
  return pixels;
}

}  // namespace marrow::render
