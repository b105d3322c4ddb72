#include "camera/clip_framing.h"

namespace marrow {

void add_clip(SupportFinder& finder, const Character& character, FramePoser& poser, size_t frames) {
  // Coarse passes find nearly the final extremes early, and then few patches need skinning.
  constexpr size_t kPasses = 16;
  Skin skin(character.mesh, character.bones.size());
  std::vector<simd::Matrix> palette(skin.bone_count());
  for (size_t pass = 0; pass < kPasses; ++pass) {
    for (size_t f = pass; f < frames; f += kPasses) {
      const std::span<const simd::Matrix> worlds = poser.at(f);
      for (size_t b = 0; b < palette.size(); ++b) {
        palette[b] = worlds[b] * to_simd(character.bind_inverses[b]);
      }
      finder.add(skin, palette);
    }
  }
}

}  // namespace marrow
