#include <array>
#include <bit>
#include <charconv>
#include <limits>

#include "formats/deflate.h"
#include "formats/npz.h"
#include "fuzz.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace marrow::fuzz {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();
constexpr std::array kAwkwardNumbers{0.0,    1.0,    2.0,    3.0,    0.5,  27.0,   90.0,  180.0,
                                     240.0,  3600.0, 4097.0, 1e-4,   1e-9, 1e-20,  1e-45, 1e-160,
                                     5e-324, 1e6,    0x1p31, 0x1p32, 1e12, 0x1p63, 3e38,  1e308};
constexpr size_t kNpyHeaderReach = 128;
constexpr size_t kMostExtent = 80;

double awkward_number(Dice& dice) {
  if (dice() % 16 == 0) return dice() % 2 == 0 ? kInfinite : std::nan("");
  const double size =
      dice() % 4 == 0 ? dice() % 64 : kAwkwardNumbers[dice() % kAwkwardNumbers.size()];
  return dice() % 4 == 0 ? -size : size;
}

/// Sets, or scales, one value, a run of them or all.
void change_values(std::span<double> values, Dice& dice) {
  if (values.empty()) return;
  const size_t first = dice() % 4 == 0 ? 0 : dice() % values.size();
  const std::array<size_t, 4> lengths{1, 1, 1 + dice() % 16, values.size()};
  const size_t length = std::min(lengths[dice() % lengths.size()], values.size() - first);
  const double number = awkward_number(dice);
  const bool scales = dice() % 3 == 0;
  for (double& value : values.subspan(first, length)) value = scales ? value * number : number;
}

Bytes change_bytes(ByteView input, size_t reach) {
  Bytes head = copy_of(input.first(std::min(reach, input.size())));
  const size_t size = head.size();
  head.resize(size + 16);
  head.resize(LLVMFuzzerMutate(head.data(), size, head.size()));
  if (size < input.size()) head.resize(size, ' ');
  append(head, input.subspan(size));
  return head;
}

/// Cuts or repeats the data to fill the shape.
void fit_data(NdArray& array) {
  auto size = static_cast<double>(array.dtype.size);
  for (const size_t extent : array.shape) size *= static_cast<double>(extent);
  check_limit(size, 1 << 17, "a changed array");
  const size_t held = array.data.size();
  array.data.resize(static_cast<size_t>(size));
  for (size_t i = held; held > 0 && i < array.data.size(); ++i)
    array.data[i] = array.data[i - held];
}

void change_shape(NdArray& array, Dice& dice) {
  Shape& shape = array.shape;
  if (shape.empty() || dice() % 4 == 0) {
    shape.insert(shape.begin() + dice() % (shape.size() + 1), dice() % 3);
  } else if (dice() % 4 == 0) {
    shape.erase(shape.begin() + dice() % shape.size());
  } else {
    shape[dice() % shape.size()] = dice() % kMostExtent;
  }
  fit_data(array);
}

void change_type(NdArray& array, Dice& dice) {
  const Dtype dtype{std::string_view("biufcSU")[dice() % 7], size_t{1} << dice() % 6};
  if (dtype.is_supported()) array.dtype = dtype;
  fit_data(array);
}

struct ZippedFile {
  std::string name;
  Bytes content;
};

/// Members share extents, such as a count of frames, and are refused unless they agree.
void change_shared_extent(std::vector<ZippedFile>& files, const Shape& like, Dice& dice) {
  if (like.empty()) return;
  const size_t from = like[dice() % like.size()];
  const size_t to = dice() % (dice() % 2 == 0 ? 4 : kMostExtent);
  for (ZippedFile& file : files) {
    NdArray array = read_npy(file.content);
    std::ranges::replace(array.shape, from, to);
    fit_data(array);
    file.content = write_npy(array);
  }
}

}  // namespace

Bytes mutate_text(ByteView input, Dice& dice) {
  constexpr std::string_view kNumberParts = "0123456789.-";
  std::string text(as_text(input));
  size_t at = dice() % (text.size() + 1);
  for (size_t count = dice() % 2 == 0 ? 1 : 1 + dice() % 6; count > 0; --count) {
    at = text.find_first_of(kNumberParts, text.find_first_not_of(kNumberParts, at));
    if (at == std::string::npos) break;
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size(), awkward_number(dice));
    text.replace(at, text.find_first_not_of("0123456789.-+e", at) - at, digits.data());
  }
  return copy_of(as_byte_view(text));
}

Bytes mutate_doubles(ByteView input, Dice& dice) {
  std::vector<double> values = NdArray{kFloat64, {}, copy_of(input)}.values<double>();
  change_values(values, dice);
  return copy_of(as_byte_view(std::span(values)));
}

Bytes mutate_bytes(ByteView input, Dice& dice) {
  Bytes out = copy_of(input);
  if (out.size() <= sizeof(double)) return out;
  uint8_t* at = &out[dice() % (out.size() - sizeof(double))];
  const double number = awkward_number(dice);
  const std::array<uint32_t, 2> words{std::bit_cast<uint32_t>(static_cast<float>(dice() % 99)),
                                      static_cast<uint32_t>(dice() % 70) - 4};
  if (dice() % 2 == 0) {
    std::memcpy(at, &number, sizeof number);
  } else {
    std::memcpy(at, &words[dice() % 2], dice() % 2 == 0 ? 1 : sizeof words[0]);
  }
  return out;
}

Bytes mutate_npy(ByteView input, Dice& dice) {
  const size_t choice = dice() % 10;
  if (choice == 0) return change_bytes(input, kNpyHeaderReach);
  if (choice == 1) return change_bytes(input, input.size());
  NdArray array = read_npy(copy_of(input));
  if (choice == 2) {
    change_type(array, dice);
  } else if (choice == 3 || !array.dtype.is_real()) {
    change_shape(array, dice);
  } else {
    std::vector<double> values = array.values<double>();
    change_values(values, dice);
    array = {kFloat64, array.shape, copy_of(as_byte_view(std::span(values)))};
  }
  return write_npy(array, {.big_endian = dice() % 16 == 0, .fortran_order = dice() % 16 == 0});
}

Bytes mutate_npz(ByteView input, Dice& dice) {
  std::vector<ZippedFile> files;
  for (const ZipEntry& entry : list_zip(input))
    files.push_back({entry.name, extract(input, entry)});
  if (files.empty()) return {};
  const size_t index = dice() % files.size();
  ZippedFile& file = files[index];
  const size_t choice = dice() % 16;
  if (choice == 0) {
    files.erase(files.begin() + index);
  } else if (choice == 1) {
    file.content = files[dice() % files.size()].content;
  } else if (choice == 2) {
    change_shared_extent(files, read_npy_header(file.content).shape, dice);
  } else {
    file.content = mutate_npy(file.content, dice);
  }
  ZipWriter writer(
      {.deflate = dice() % 16 == 0 ? deflate_raw : nullptr, .zip64_headers = dice() % 2 == 0});
  for (const ZippedFile& kept : files) writer.add(kept.name, kept.content);
  return std::move(writer).finish();
}

}  // namespace marrow::fuzz
