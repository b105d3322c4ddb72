#include <charconv>
#include <string_view>

#include "base/error.h"
#include "base/limits.h"
#include "formats/npy.h"

namespace marrow {
namespace {

/// Reads the Python dict literal that describes an array.
class DictReader {
 public:
  explicit DictReader(std::string_view text) : text_(text), rest_(text) {}

  NpyHeader read() {
    NpyHeader header;
    unsigned seen = 0;
    expect("{");
    while (!accept("}")) {
      const std::string_view key = read_string();
      expect(":");
      if (key == "descr") {
        header.descr = read_descr();
        seen |= 1U;
      } else if (key == "fortran_order") {
        header.layout.fortran_order = accept("True");
        if (!header.layout.fortran_order) expect("False");
        seen |= 2U;
      } else if (key == "shape") {
        header.shape = read_shape();
        seen |= 4U;
      } else {
        refuse("descr, fortran_order or shape");
      }
      accept(",");
    }
    if (seen != 7U) refuse("all of descr, fortran_order and shape");
    return header;
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    fail("bad-npy", {"the npy header is malformed at character ", text_.size() - rest_.size(),
                     ": expected ", wanted, "."});
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse(quote(token));
  }

  std::string_view read_string() {
    const bool single = accept("'");
    if (!single) expect("\"");
    size_t end = 0;
    while (end < rest_.size() && rest_[end] != (single ? '\'' : '"')) {
      end += rest_[end] == '\\' ? 2 : 1;
    }
    if (end >= rest_.size()) refuse("a closing quote");
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  /// A record type is a nested list of fields, which is passed over.
  std::string_view read_descr() {
    if (!accept("[")) return read_string();
    for (int depth = 1; depth > 0;) {
      skip_spaces();
      if (rest_.empty()) refuse("\"]\"");
      const char c = rest_.front();
      if (c == '\'' || c == '"') {
        read_string();
        continue;
      }
      depth += static_cast<int>(c == '[') - static_cast<int>(c == ']');
      rest_.remove_prefix(1);
    }
    return "record";
  }

  Shape read_shape() {
    Shape shape;
    expect("(");
    while (!accept(")")) {
      uint32_t extent = 0;
      const auto result = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (result.ec == std::errc::result_out_of_range) {
        fail("limit-exceeded", {"dimension ", shape.size(), " of the shape is too large to read."});
      }
      if (result.ec != std::errc()) refuse("a dimension");
      rest_.remove_prefix(result.ptr - rest_.data());
      accept("L");  // Python 2 marked long integers
      accept(",");
      shape.push_back(extent);
      check_limit(shape.size(), limits::kArrayDimensions, "the number of dimensions");
    }
    return shape;
  }

  std::string_view text_;
  std::string_view rest_;
};

std::optional<Dtype> parse_dtype(std::string_view descr) {
  const std::string_view given = descr;
  if (descr == "record") return std::nullopt;
  if (descr.find_first_of("<>=|") == 0) descr.remove_prefix(1);
  if (descr.find_first_of("OVMm") == 0) return std::nullopt;
  if (descr == "?") return Dtype{'b', 1};
  uint32_t size = 0;
  const char* end = descr.data() + descr.size();
  if (descr.size() > 1) {
    const auto result = std::from_chars(&descr[1], end, size);
    const bool sound = result.ec == std::errc() && result.ptr == end && size < limits::kFileBytes;
    const Dtype dtype{descr[0], descr[0] == 'U' ? size_t{size} * 4 : size};
    if (sound && dtype.is_supported()) return dtype;
  }
  fail("bad-npy", {"the dtype ", quote(given), " is not one of numpy's."});
}

}  // namespace

NpyHeader read_npy_header(ByteView file) {
  constexpr size_t kLengthOffset = 8;
  if (!as_text(file).starts_with("\x93NUMPY")) {
    fail("bad-npy", {"byte 0: the npy signature is missing, so this is not a numpy array."});
  }
  const size_t start = kLengthOffset + (file.size() > 6 && file[6] == 1 ? 2 : 4);
  if (file.size() < start)
    fail("bad-npy", {"the npy header is cut off at byte ", file.size(), "."});
  if (file[6] < 1 || file[6] > 3 || file[7] != 0) {
    fail("bad-npy", {"byte 6: npy version ", file[6], ".", file[7], " is unknown."});
  }
  const size_t length = file[6] == 1 ? load_unaligned<uint16_t>(&file[kLengthOffset])
                                     : load_unaligned<uint32_t>(&file[kLengthOffset]);
  check_limit(length, limits::kNpyHeaderBytes, "the npy header's size in bytes");
  if (file.size() < start + length) {
    fail("bad-npy", {"the npy header is cut off at byte ", file.size(), "."});
  }
  NpyHeader header = DictReader(as_text(file.subspan(start, length))).read();
  header.dtype = parse_dtype(header.descr);
  header.layout.big_endian = header.descr.starts_with('>');
  header.data_offset = start + length;
  return header;
}

}  // namespace marrow
