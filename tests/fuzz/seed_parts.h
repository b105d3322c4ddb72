#pragma once

#include "cozyclay/to_take.h"
#include "formats/deflate.h"
#include "formats/npz.h"
#include "mannequin/mannequin.h"

namespace marrow::fuzz {

/// An array that goes through `pattern` again and again.
inline NdArray repeated(const Shape& shape, const std::vector<float>& pattern) {
  std::vector<float> values(NdArray{.shape = shape}.count());
  for (size_t i = 0; i < values.size(); ++i) values[i] = pattern[i % pattern.size()];
  return make_array(values, shape);
}

inline NdArray varied(const Shape& shape) {
  return repeated(shape, {0.1F, 0.5F, -0.2F, 0, 0.3F, -0.4F, 0.05F});
}

inline NdArray text_array(std::string_view text) {
  return {{'S', text.size()}, {}, {text.begin(), text.end()}};
}

inline Bytes zipped(const Members& members, ZipWriter::Options options = {}) {
  ZipWriter writer(options);
  for (const auto& [name, array] : members) add_member(writer, name, array);
  return std::move(writer).finish();
}

inline Clip short_walk(size_t frames) {
  Clip clip = sample_walk();
  clip.frame_count = frames;
  clip.rotations.resize(frames * clip.skeleton.size());
  clip.translations.resize(frames * clip.translated_joints.size());
  return clip;
}

inline Take short_take(size_t frames) {
  return clip_to_take(short_walk(frames), Cleanup::kNone).take;
}

}  // namespace marrow::fuzz
