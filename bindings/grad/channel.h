#pragma once

#include <span>
#include <vector>

#include "arrays.h"

namespace marrow::js {

/// One of JavaScript's per-frame arrays, crossing a block of frames at a time. A batch of vertices
/// therefore never has to fit in wasm memory.
template <class Scalar>
class Channel {
 public:
  /// `array` is a typed array of `width` numbers a frame, or undefined.
  void open(Value array, size_t width) {
    array_ = array;
    width_ = array.is_undefined() ? 0 : width;
  }

  [[nodiscard]] size_t frame_bytes() const { return width_ * sizeof(Scalar); }

  void make_room(size_t frames) {
    if (block_.size() < frames * width_) block_.resize(frames * width_);
  }

  /// Counted from the block's first frame. Empty for an undefined array.
  std::span<Scalar> frame(size_t index) { return {block_.data() + index * width_, width_}; }

  void receive(size_t first, size_t frames) {
    if (width_ == 0) return;
    const auto part = array_.get().template call<emscripten::val>("subarray", offset_of(first),
                                                                  offset_of(first + frames));
    block_view(frames).template call<void>("set", part);
  }

  void send(size_t first, size_t frames) const {
    if (width_ > 0) array_.get().template call<void>("set", block_view(frames), offset_of(first));
  }

 private:
  [[nodiscard]] double offset_of(size_t frame) const { return static_cast<double>(frame) * width_; }

  // Not a Value, which would live until the whole batch is done.
  [[nodiscard]] emscripten::val block_view(size_t frames) const {
    return emscripten::val(emscripten::typed_memory_view(frames * width_, block_.data()));
  }

  Value array_;
  size_t width_ = 0;
  std::vector<Scalar> block_;
};

}  // namespace marrow::js
