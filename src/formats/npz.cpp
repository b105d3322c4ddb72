#include "formats/npz.h"

#include "base/error.h"

namespace marrow {
namespace {

constexpr std::string_view kSuffix = ".npy";

template <class Work>
auto naming_member(std::string_view name, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    fail(error.code(), {"member ", quote(name), ": ", error.what()});
  }
}

}  // namespace

void for_each_member(ByteView archive, MemberFilter wanted, FunctionRef<void(NpzMember)> visit) {
  for (const ZipEntry& entry : list_zip(archive)) {
    // Finder adds resource forks under the arrays' own names.
    if (!entry.name.ends_with(kSuffix) || entry.name.starts_with("__MACOSX/")) continue;
    const std::string name = entry.name.substr(0, entry.name.size() - kSuffix.size());
    if (!wanted(name)) continue;
    visit(naming_member(name, [&] {
      Bytes file = extract(archive, entry);
      NpzMember member{.name = name, .header = read_npy_header(file)};
      if (member.header.dtype) member.array = read_npy(std::move(file));
      return member;
    }));
  }
}

Members read_npz(ByteView archive, MemberFilter wanted) {
  Members members;
  for_each_member(archive, wanted, [&](NpzMember member) {
    if (member.array) members[member.name] = std::move(*member.array);
  });
  return members;
}

Bytes recompress(ByteView archive, Bytes (*deflate)(ByteView)) {
  ZipWriter writer({.deflate = deflate, .zip64_headers = true});
  for (const ZipEntry& entry : list_zip(archive)) {
    writer.add(entry.name, naming_member(entry.name, [&] { return extract(archive, entry); }));
  }
  return std::move(writer).finish();
}

void add_member(ZipWriter& writer, std::string_view name, const NdArray& array, NpyLayout layout) {
  writer.add(join({name, kSuffix}), naming_member(name, [&] { return write_npy(array, layout); }));
}

}  // namespace marrow
