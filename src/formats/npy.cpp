#include "formats/npy.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"

namespace marrow {
namespace {

/// The run of bytes that byte order reverses.
size_t word_size(Dtype dtype) {
  if (dtype.is_string()) return dtype.kind == 'U' ? 4 : 1;
  return dtype.kind == 'c' ? dtype.size / 2 : dtype.size;
}

void swap_byte_order(std::span<uint8_t> data, Dtype dtype) {
  const size_t size = word_size(dtype);
  for (size_t i = 0; i < data.size(); i += size) std::ranges::reverse(data.subspan(i, size));
}

/// Fortran order of `shape` to C order. With the shape reversed, it goes the other way.
Bytes transpose(ByteView data, Shape shape, size_t item_size) {
  std::erase(shape, 1);
  Shape strides(shape.size(), item_size);
  for (size_t d = 1; d < shape.size(); ++d) strides[d] = strides[d - 1] * shape[d - 1];
  Bytes out(data.size());
  Shape index(shape.size(), 0);
  size_t from = 0;
  for (size_t to = 0; to < out.size(); to += item_size) {
    std::memcpy(&out[to], &data[from], item_size);
    for (size_t d = shape.size(); d-- > 0;) {
      from += strides[d];
      if (++index[d] < shape[d]) break;
      from -= strides[d] * shape[d];
      index[d] = 0;
    }
  }
  return out;
}

size_t checked_data_size(const Shape& shape, Dtype dtype) {
  double count = std::ranges::count(shape, 0) > 0 ? 0 : 1;
  for (const size_t extent : shape) count *= static_cast<double>(extent);
  if (dtype.is_string()) check_limit(count, limits::kArrayStrings, "the number of strings");
  const double bytes = count * static_cast<double>(dtype.size);
  check_limit(bytes, limits::kInflatedBytes,
              join({"the size in bytes of shape ", shape_text(shape)}));
  return static_cast<size_t>(bytes);
}

void check_code_points(ByteView data) {
  constexpr uint32_t kLastCodePoint = 0x10ffff;
  for (size_t i = 0; i < data.size(); i += 4) {
    if (load_unaligned<uint32_t>(&data[i]) > kLastCodePoint) {
      fail("bad-npy", {"character ", i / 4, " of the strings is not Unicode."});
    }
  }
}

std::string header_text(const NdArray& array, NpyLayout layout) {
  constexpr size_t kPrefixBytes = 10;
  constexpr size_t kAlignment = 64;
  constexpr size_t kGrowthDigits = 21;  // numpy leaves room to append to an array in place
  const Dtype dtype = array.dtype;
  const char* order = layout.big_endian ? ">" : "<";
  std::string text =
      join({"{'descr': '", word_size(dtype) == 1 ? "|" : order, std::string_view(&dtype.kind, 1),
            dtype.kind == 'U' ? dtype.size / 4 : dtype.size,
            "', 'fortran_order': ", layout.fortran_order ? "True" : "False",
            ", 'shape': ", shape_text(array.shape), ", }"});
  if (!array.shape.empty()) {
    const size_t growing = layout.fortran_order ? array.shape.back() : array.shape.front();
    text.append(kGrowthDigits - join({growing}).size(), ' ');
  }
  text.append(kAlignment - (kPrefixBytes + text.size() + 1) % kAlignment, ' ');
  return text + '\n';
}

}  // namespace

NdArray read_npy(Bytes file) {
  const NpyHeader header = read_npy_header(file);
  if (!header.dtype) {
    fail("bad-npy", {"the dtype ", quote(header.descr),
                     " holds Python objects, records or dates, which are never unpickled or read. "
                     "Save plain numbers or strings."});
  }
  const Dtype dtype = *header.dtype;
  const size_t size = checked_data_size(header.shape, dtype);
  if (file.size() - header.data_offset < size) {
    fail("bad-npy", {"the data is cut off: shape ", shape_text(header.shape), " needs ", size,
                     " bytes, and ", file.size() - header.data_offset, " follow the header."});
  }
  file.erase(file.begin(), file.begin() + static_cast<std::ptrdiff_t>(header.data_offset));
  file.resize(size);
  if (header.layout.big_endian) swap_byte_order(file, dtype);
  if (header.layout.fortran_order) file = transpose(file, header.shape, dtype.size);
  if (dtype.kind == 'U') check_code_points(file);
  return {dtype, header.shape, std::move(file)};
}

Bytes npy_prefix(const NdArray& array, NpyLayout layout) {
  const std::string header = header_text(array, layout);
  Bytes out;
  append(out, as_byte_view(std::string_view("\x93NUMPY\x01\x00", 8)));
  append_value(out, static_cast<uint16_t>(header.size()));
  append(out, as_byte_view(header));
  return out;
}

Bytes write_npy(const NdArray& array, NpyLayout layout) {
  check_limit(array.shape.size(), limits::kArrayDimensions, "the number of dimensions");
  const size_t size = checked_data_size(array.shape, array.dtype);
  if (size != array.data.size()) {
    fail("bad-argument", {"shape ", shape_text(array.shape), " does not fit the data's length."});
  }
  Bytes out = npy_prefix(array, layout);
  out.reserve(out.size() + size);
  if (layout.fortran_order) {
    append(out,
           transpose(array.data, {array.shape.rbegin(), array.shape.rend()}, array.dtype.size));
  } else {
    append(out, array.data);
  }
  if (layout.big_endian) swap_byte_order(std::span(out).last(size), array.dtype);
  return out;
}

}  // namespace marrow
