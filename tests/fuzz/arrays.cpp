#include "fuzz.h"
#include "seed_parts.h"

namespace marrow::fuzz {
namespace {

void use_array(const NdArray& array, NpyLayout layout) {
  const NdArray again = read_npy(write_npy(array, layout));
  require(again.dtype == array.dtype && again.shape == array.shape && again.data == array.data,
          "an array survives being written");
  if (array.dtype.is_string()) return;
  const size_t parts = array.dtype.kind == 'c' ? 2 : 1;
  require(array.values<double>().size() == array.count() * parts &&
              array.values<float>().size() == array.count() * parts,
          "an array has as many values as its shape says");
}

Members one_of_each_kind() {
  return {{"floats", varied({2, 3, 2})},
          {"halves", make_half_array(std::array{1.0F, -2.5F}, {2})},
          {"scalar", make_array(std::array{30}, {})},
          {"empty", varied({0, 3})},
          {"bytes", text_array("male")},
          {"text", {{'U', 8}, {1}, {'h', 0, 0, 0, 'i', 0, 0, 0}}},
          {"flags", {{'b', 1}, {2}, {0, 1}}},
          {"complex", {{'c', 32}, {1}, Bytes(32)}}};
}

}  // namespace

void run_npy(ByteView input) { use_array(read_npy(copy_of(input)), read_npy_header(input).layout); }

void run_npz(ByteView input) {
  for_each_member(
      input, [](std::string_view) { return true; },
      [](const NpzMember& member) {
        if (member.array) use_array(*member.array, member.header.layout);
      });
  require(list_zip(recompress(input, nullptr)).size() == list_zip(input).size(),
          "zipping again keeps every entry");
}

Seeds npy_seeds() {
  Seeds seeds;
  for (const auto& [name, array] : one_of_each_kind()) {
    seeds.push_back(write_npy(array));
    seeds.push_back(write_npy(array, {.big_endian = true, .fortran_order = true}));
  }
  return seeds;
}

Seeds npz_seeds() {
  return {zipped({}), zipped(one_of_each_kind()), zipped({{"a", varied({2})}}),
          zipped({{"a", varied({9})}}, {.deflate = deflate_raw, .zip64_headers = true})};
}

}  // namespace marrow::fuzz
