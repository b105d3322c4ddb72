#include <array>
#include <bit>
#include <utility>

#include "formats/deflate.h"
#include "formats/fbx_parsers.h"

namespace marrow::fbx {
namespace {

constexpr uint32_t kFirstWideVersion = 7500;

class BinaryParser {
 public:
  explicit BinaryParser(ByteView bytes) : bytes_(bytes), end_(bytes.size()) {}

  File parse() {
    File file;
    take(kBinaryMagic.size());
    is_big_endian_ = read<uint8_t>() != 0;
    file.version = read<uint32_t>();
    check_version(file.version);
    is_wide_ = file.version >= kFirstWideVersion;
    while (read_record(file.root, 1)) {
    }
    return file;
  }

 private:
  [[noreturn]] void overrun(uint64_t wanted_end) const {
    if (end_ < bytes_.size()) malformed({"the data at byte ", at_, " runs past its record."});
    malformed({"it ends at byte ", end_, ", but a record runs to byte ", wanted_end,
               ". The file looks cut off."});
  }

  ByteView take(uint64_t length) {
    if (length > end_ - at_) overrun(at_ + length);
    at_ += length;
    return bytes_.subspan(at_ - length, length);
  }

  template <class T>
  T read() {
    auto bytes = load_unaligned<std::array<uint8_t, sizeof(T)>>(take(sizeof(T)).data());
    if (is_big_endian_) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
  }

  uint64_t read_size() { return is_wide_ ? read<uint64_t>() : read<uint32_t>(); }

  /// False at the empty record that ends a list.
  // NOLINTNEXTLINE(misc-no-recursion): the tally bounds the depth.
  bool read_record(Record& parent, size_t depth) {
    const uint64_t end = read_size();
    const uint64_t value_count = read_size();
    read_size();  // the values' length, which their own types give
    const std::string_view name = as_text(take(read<uint8_t>()));
    if (end == 0) return false;
    if (end < at_) malformed({"the record at byte ", at_, " ends before it begins."});
    if (end > end_) overrun(end);
    tally_.add_record(depth);

    const size_t outer_end = std::exchange(end_, end);
    Record& record = parent.children.emplace_back(name);
    record.values.reserve(std::min(value_count, kUsualValues));
    for (uint64_t i = 0; i < value_count; ++i)
      tally_.add_value(record.values.emplace_back(read_value()));
    while (at_ < end && read_record(record, depth + 1)) {
    }
    at_ = std::exchange(end_, outer_end);
    return true;
  }

  Value read_value() {
    const auto integer = [](int64_t value) {
      return Value{.kind = Value::kInteger, .integer = value};
    };
    const auto real = [](double value) { return Value{.kind = Value::kReal, .real = value}; };
    switch (const char letter = read<char>()) {
      case 'B':
      case 'C':
      case 'Z':
        return integer(read<uint8_t>());
      case 'Y':
        return integer(read<int16_t>());
      case 'I':
        return integer(read<int32_t>());
      case 'L':
        return integer(read<int64_t>());
      case 'F':
        return real(read<float>());
      case 'D':
        return real(read<double>());
      case 'R':
      case 'S':
        return {.kind = Value::kString, .data = as_text(take(read<uint32_t>()))};
      default:
        return read_array(letter);
    }
  }

  Value read_array(char letter) {
    if (element_bytes(letter) == 0) malformed({"the value at byte ", at_, " is of no known type."});
    Value array{.kind = Value::kArray, .element = letter, .is_big_endian = is_big_endian_};
    array.count = read<uint32_t>();
    const auto encoding = read<uint32_t>();
    array.is_deflated = encoding == 1;
    array.data = as_text(take(read<uint32_t>()));
    const uint64_t room = array.data.size() * (array.is_deflated ? kBestDeflateRatio : 1);
    if (encoding > 1 || uint64_t{array.count} * element_bytes(letter) > room) {
      malformed({"the array before byte ", at_, " claims ", array.count, " numbers, which its ",
                 array.data.size(), " bytes cannot hold."});
    }
    return array;
  }

  static constexpr uint64_t kUsualValues = 8;

  ByteView bytes_;
  size_t at_ = 0;
  size_t end_;  // of the record that is being read
  bool is_big_endian_ = false;
  bool is_wide_ = false;
  Tally tally_;
};

}  // namespace

File parse_binary(ByteView bytes) { return BinaryParser(bytes).parse(); }

}  // namespace marrow::fbx
