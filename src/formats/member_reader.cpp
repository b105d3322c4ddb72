#include "formats/member_reader.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "base/statistics.h"

namespace marrow {
namespace {

std::string expected_text(const Shape& shape) {
  std::string text = "(";
  for (size_t i = 0; i < shape.size(); ++i) {
    text += join({i > 0 ? ", " : "", shape[i] == MemberReader::kAny ? Part("n") : Part(shape[i])});
  }
  return text + (shape.size() == 1 ? ",)" : ")");
}

/// A flat index as numpy would write it: "[4, 0, 2]".
std::string index_text(size_t flat, const Shape& shape) {
  std::string text;
  for (size_t d = shape.size(); d-- > 0; flat /= shape[d]) {
    text.insert(0, join({d > 0 ? ", " : "", flat % shape[d]}));
  }
  return shape.empty() ? "" : "[" + text + "]";
}

}  // namespace

void MemberReader::require(std::span<const std::string_view> names,
                           std::string_view archive_kind) const {
  std::string missing;
  for (const std::string_view name : names) {
    if (!has(name)) missing += join({missing.empty() ? "" : ", ", name});
  }
  if (!missing.empty()) {
    fail(code_, {"this is not ", archive_kind, ": it is missing the members ", missing, "."});
  }
}

const NdArray& MemberReader::array(std::string_view name, const Shape& shape) const {
  const auto found = members_.find(name);
  if (found == members_.end()) fail(code_, {"the member ", name, " is missing."});
  const NdArray& array = found->second;
  if (!array.dtype.is_real()) {
    fail(code_, {"the member ", name, " holds ", array.dtype.name(), "; it needs real numbers."});
  }
  const auto fits = [](size_t actual, size_t wanted) { return wanted == kAny || actual == wanted; };
  if (!std::ranges::equal(array.shape, shape, fits)) {
    fail(code_, {"the member ", name, " has shape ", shape_text(array.shape), "; it needs ",
                 expected_text(shape), "."});
  }
  return array;
}

template <class T>
std::vector<T> MemberReader::finite(std::string_view name, const Shape& shape) const {
  const NdArray& found = array(name, shape);
  std::vector<T> values = found.values<T>();
  const size_t bad = first_beyond(values, std::numeric_limits<T>::max());
  if (bad < values.size()) fail(code_, {name, index_text(bad, found.shape), " is not finite."});
  return values;
}

std::vector<float> MemberReader::floats(std::string_view name, const Shape& shape) const {
  return finite<float>(name, shape);
}

std::vector<double> MemberReader::doubles(std::string_view name, const Shape& shape) const {
  return finite<double>(name, shape);
}

std::vector<int32_t> MemberReader::integers(std::string_view name, const Shape& shape) const {
  const std::vector<double> values = doubles(name, shape);
  std::vector<int32_t> whole(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] != std::floor(values[i]) || std::abs(values[i]) > INT32_MAX) {
      fail(code_, {name, index_text(i, array(name, shape).shape), " is ", values[i],
                   "; it needs a 32-bit whole number."});
    }
    whole[i] = static_cast<int32_t>(values[i]);
  }
  return whole;
}

double MemberReader::scalar(std::string_view name) const {
  const auto found = members_.find(name);
  const bool boxed = found != members_.end() && found->second.shape == Shape{1};
  return doubles(name, boxed ? Shape{1} : Shape{}).front();
}

}  // namespace marrow
