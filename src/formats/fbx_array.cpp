#include <memory>

#include "formats/deflate.h"
#include "formats/fbx_parsers.h"

namespace marrow::fbx {
namespace {

template <class Element, class T>
void convert_elements(const uint8_t* from, std::span<T> out) {
  for (size_t i = 0; i < out.size(); ++i)
    out[i] = converted<T>(load_unaligned<Element>(from + i * sizeof(Element)));
}

/// Inflated, and little-endian.
void unpack_elements(const Value& array, std::string_view name, std::span<uint8_t> out) {
  if (!array.is_deflated) {
    std::memcpy(out.data(), as_byte_view(array.data).data(), out.size());
  } else if (!inflate_zlib(as_byte_view(array.data), out)) {
    malformed({"the array ", quote(name), " does not inflate to its stated size."});
  }
  const size_t size = element_bytes(array.element);
  for (size_t at = 0; array.is_big_endian && at < out.size(); at += size)
    std::ranges::reverse(out.subspan(at, size));
}

}  // namespace

template <class T>
std::vector<T> binary_array(const Value& array, std::string_view name) {
  if (array.count == 0) return {};
  const size_t size = array.count * element_bytes(array.element);
  const auto bytes = std::make_unique_for_overwrite<uint8_t[]>(size);  // NOLINT(*-avoid-c-arrays)
  unpack_elements(array, name, {bytes.get(), size});
  std::vector<T> out(array.count);
  const auto convert = array.element == 'd'   ? convert_elements<double, T>
                       : array.element == 'f' ? convert_elements<float, T>
                       : array.element == 'l' ? convert_elements<int64_t, T>
                       : array.element == 'i' ? convert_elements<int32_t, T>
                                              : convert_elements<uint8_t, T>;
  convert(bytes.get(), out);
  return out;
}

template std::vector<float> binary_array(const Value&, std::string_view);
template std::vector<double> binary_array(const Value&, std::string_view);
template std::vector<int32_t> binary_array(const Value&, std::string_view);
template std::vector<int64_t> binary_array(const Value&, std::string_view);

}  // namespace marrow::fbx
