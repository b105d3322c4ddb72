#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

/// Every host of this code is little-endian, as zip and our npy arrays are.
namespace marrow {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

inline std::string_view as_text(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <class T>
ByteView as_byte_view(std::span<T> values) {
  return {reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes()};
}

inline ByteView as_byte_view(std::string_view text) { return as_byte_view(std::span(text)); }

template <class T>
T load_unaligned(const uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

inline void append(Bytes& out, ByteView bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

template <class T>
void append_value(Bytes& out, T value) {
  append(out, as_byte_view(std::span(&value, 1)));
}

}  // namespace marrow
