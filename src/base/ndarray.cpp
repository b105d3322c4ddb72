#include "base/ndarray.h"

#include <Eigen/Core>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "base/error.h"

namespace marrow {
namespace {

/// numpy's longdouble as x86 stores it: 80 bits, then padding.
struct Extended {
  uint64_t mantissa;
  uint16_t sign_and_exponent;

  explicit operator double() const {
    constexpr int kExponentBits = 0x7fff;
    constexpr int kBias = 16383 + 63;
    const int exponent = sign_and_exponent & kExponentBits;
    if (exponent != 0 && mantissa >> 63 == 0) {
      fail("bad-npy", {"this longdouble is not in the x86 layout. Save the array as float64."});
    }
    const bool is_nan = exponent == kExponentBits && mantissa << 1 != 0;
    const double size = is_nan ? std::numeric_limits<double>::quiet_NaN()
                               : std::ldexp(static_cast<double>(mantissa), exponent - kBias);
    return sign_and_exponent > kExponentBits ? -size : size;
  }
};

template <class From, class To>
std::vector<To> convert(const Bytes& data) {
  std::vector<To> out(data.size() / sizeof(From));
  for (size_t i = 0; i < out.size(); ++i) {
    out[i] = static_cast<To>(static_cast<double>(load_unaligned<From>(&data[i * sizeof(From)])));
  }
  return out;
}

template <class To, class Size1, class Size2, class Size4, class Size8>
std::vector<To> convert_by_size(const Bytes& data, size_t size) {
  if (size == sizeof(Size1)) return convert<Size1, To>(data);
  if (size == sizeof(Size2)) return convert<Size2, To>(data);
  if (size == sizeof(Size4)) return convert<Size4, To>(data);
  return convert<Size8, To>(data);
}

NdArray wrap(Dtype dtype, Shape shape, ByteView bytes) {
  return {dtype, std::move(shape), Bytes(bytes.begin(), bytes.end())};
}

}  // namespace

bool Dtype::is_supported() const {
  const auto is_power_between = [&](size_t low, size_t high) {
    return size >= low && size <= high && (size & (size - 1)) == 0;
  };
  if (is_integer()) return is_power_between(1, 8);
  if (kind == 'f') return is_power_between(2, 16);
  if (kind == 'c') return is_power_between(8, 32);
  return kind == 'S' || (kind == 'U' && size % 4 == 0) || (kind == 'b' && size == 1);
}

std::string Dtype::name() const {
  if (is_string()) return kind == 'U' ? "str" : "bytes";
  if (kind == 'b') return "bool";
  if (is_integer()) return join({kind == 'u' ? "uint" : "int", size * 8});
  return join({kind == 'f' ? "float" : "complex", size * 8});
}

std::string shape_text(const Shape& shape) {
  std::string text = "(";
  for (size_t i = 0; i < shape.size(); ++i) text += join({i > 0 ? ", " : "", shape[i]});
  return text + (shape.size() == 1 ? ",)" : ")");
}

size_t NdArray::count() const {
  return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
}

template <class T>
std::vector<T> NdArray::values() const {
  if (dtype.kind == 'i') {
    return convert_by_size<T, int8_t, int16_t, int32_t, int64_t>(data, dtype.size);
  }
  if (dtype.kind == 'u' || dtype.kind == 'b') {
    return convert_by_size<T, uint8_t, uint16_t, uint32_t, uint64_t>(data, dtype.size);
  }
  const size_t part_size = dtype.kind == 'c' ? dtype.size / 2 : dtype.size;
  return convert_by_size<T, Extended, Eigen::half, float, double>(data, part_size);
}

template std::vector<float> NdArray::values() const;
template std::vector<double> NdArray::values() const;

NdArray make_array(std::span<const float> values, Shape shape) {
  return wrap(kFloat32, std::move(shape), as_byte_view(values));
}

NdArray make_array(std::span<const int32_t> values, Shape shape) {
  return wrap(kInt32, std::move(shape), as_byte_view(values));
}

NdArray make_half_array(std::span<const float> values, Shape shape) {
  const std::vector<Eigen::half> halves(values.begin(), values.end());
  return wrap({'f', 2}, std::move(shape), as_byte_view(std::span(halves)));
}

}  // namespace marrow
