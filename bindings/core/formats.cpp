#include "base/limits.h"
#include "formats/npz.h"
#include "values.h"

namespace marrow::js {
namespace {

/// JavaScript has no arrays of half or long floats, so those become the nearest that it has.
Value new_member_array(const NdArray& array) {
  const Dtype dtype = array.dtype;
  const size_t parts = dtype.kind == 'c' ? 2 : 1;
  const auto as = [&]<class T>(const std::vector<T>& values) {
    const ByteView bytes = as_byte_view(std::span(values));
    return new_raw_array(
        {{dtype.kind, sizeof(T) * parts}, array.shape, {bytes.begin(), bytes.end()}});
  };
  if (dtype == Dtype{'f', 2}) {
    const Value raw = as(array.values<float>());
    raw.set("half", new_boolean(true));
    return raw;
  }
  if (!dtype.is_string() && dtype.size / parts > 8) return as(array.values<double>());
  return new_raw_array(array);
}

NdArray read_member_array(Value raw) {
  NdArray array = read_raw_array(raw);
  if (raw["half"].is_true()) return make_half_array(array.values<float>(), array.shape);
  return array;
}

NpyLayout read_layout(Value raw) {
  return {.big_endian = raw["bigEndian"].is_true(), .fortran_order = raw["fortranOrder"].is_true()};
}

Value read_npy_file(Value bytes) {
  check_limit(number(bytes, "length"), limits::kFileBytes, "the file's size in bytes");
  return new_member_array(read_npy(read_array<uint8_t>(bytes)));
}

Value write_npy_file(Value raw) {
  return new_array(write_npy(read_member_array(raw), read_layout(raw)));
}

Value read_npz_file(Value bytes, bool with_data) {
  const Value members = new_list();
  for_each_member(
      InputFile(bytes).bytes(), [](std::string_view) { return true; },
      [&](const NpzMember& member) {
        const NpyHeader& header = member.header;
        const bool has_data = with_data && member.array;
        members.push(
            new_object({{"name", new_string(member.name)},
                        {"dtype", new_string(header.dtype ? header.dtype->name() : header.descr)},
                        {"shape", new_array(header.shape)},
                        {"skipped", new_boolean(!member.array)},
                        {"array", has_data ? new_member_array(*member.array) : Value()}}));
      });
  return members;
}

Value zip_names(Value bytes) {
  const Value names = new_list();
  const auto read = [&](size_t offset, std::span<uint8_t> out) { read_range(bytes, offset, out); };
  for (const ZipEntry& entry : list_zip({length_of(bytes), read}))
    names.push(new_string(entry.name));
  return names;
}

Value finish_npz(ZipWriter writer, Value members) {
  for (size_t i = 0; i < length_of(members); ++i) {
    const Value raw = members.at(i)["array"];
    add_member(writer, read_string(members.at(i)["name"]), read_member_array(raw),
               read_layout(raw));
  }
  return new_array(std::move(writer).finish());
}

Value write_npz_file(Value members, bool zip64_headers) {
  return finish_npz(ZipWriter({.zip64_headers = zip64_headers}), members);
}

Value prefix_of(Value raw) { return new_array(npy_prefix(read_raw_array(raw))); }

/// What goes before and after a first member that JavaScript holds.
Value frame_npz(Value first, Value members) {
  ZipWriter writer({});
  const Bytes head = writer.add_elsewhere(read_string(first["name"]), count(first, "size"),
                                          static_cast<uint32_t>(number(first, "crc")));
  return new_object({{"head", new_array(head)}, {"tail", finish_npz(std::move(writer), members)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(formats) {
  expose<read_npy_file>("readNpy");
  expose<write_npy_file>("writeNpy");
  expose<read_npz_file>("readNpz");
  expose<zip_names>("zipNames");
  expose<prefix_of>("npyPrefix");
  expose<frame_npz>("frameNpz");
  expose<write_npz_file>("writeNpz");
}

}  // namespace marrow::js
