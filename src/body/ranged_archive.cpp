#include "body/ranged_archive.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "formats/zip_entry.h"

namespace marrow {
namespace {

// Holds any npy header, and stays in the cache.
constexpr size_t kPieceBytes = 2 * limits::kNpyHeaderBytes;

void in_member(std::string_view name, FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    fail(error.code(), {"member ", name, ": ", error.what()});
  }
}

NpyHeader plain_header(ByteView start) {
  NpyHeader header = read_npy_header(start);
  if (header.dtype) return header;
  fail("bad-body", {"it holds Python objects, which are never unpickled. Save it as a plain array: "
                    "a sparse matrix needs .toarray(), and a chumpy one numpy.array()."});
}

/// The size in bytes of the values, which must be floats and all be there.
size_t float_bytes(const NpyHeader& header, Dtype dtype, uint64_t entry_size) {
  if (dtype.kind != 'f') fail("bad-body", {"it holds ", dtype.name(), "; it needs floats."});
  auto size = static_cast<double>(dtype.size);
  for (const size_t extent : header.shape) size *= static_cast<double>(extent);
  if (!(size <= static_cast<double>(entry_size - header.data_offset))) {
    fail("bad-npy", {"the data is cut off: shape ", shape_text(header.shape), " needs more."});
  }
  return static_cast<size_t>(size);
}

}  // namespace

RangedArchive::RangedArchive(RangedFile file) : file_(file) {
  constexpr std::string_view kNpy = ".npy";
  for (const ZipEntry& entry : list_zip(file)) {
    if (!entry.name.ends_with(kNpy)) continue;
    entries_[entry.name.substr(0, entry.name.size() - kNpy.size())] = entry;
  }
}

Members RangedArchive::read(std::span<const std::string_view> names) const {
  Members members;
  for (const std::string_view name : names) {
    if (!has(name)) continue;
    in_member(name, [&] {
      Bytes bytes = extract(file_, entries_.find(name)->second);
      plain_header(bytes);
      members[std::string(name)] = read_npy(std::move(bytes));
    });
  }
  return members;
}

void RangedArchive::stream(std::string_view name, FunctionRef<void(const NpyHeader&)> begin,
                           FunctionRef<void(std::span<const float>)> take) const {
  if (!has(name)) fail("bad-body", {"the member ", name, " is missing."});
  in_member(name, [&] {
    const ZipEntry& entry = entries_.find(name)->second;
    const NpyHeader header = [&] {
      EntryStream content(file_, entry);
      Bytes start(std::min(kPieceBytes, content.remaining()));
      content.read(start);
      return plain_header(start);
    }();
    NdArray piece{.dtype = header.dtype.value_or(Dtype())};
    size_t unread = float_bytes(header, piece.dtype, entry.size);
    begin(header);

    EntryStream content(file_, entry);
    const auto next = [&](size_t size) {
      piece.data.resize(size);
      content.read(piece.data);
    };
    next(header.data_offset);
    for (; unread > 0; unread -= piece.data.size()) {
      next(std::min(kPieceBytes, unread));
      for (size_t i = 0; header.layout.big_endian && i < piece.data.size(); i += piece.dtype.size) {
        std::ranges::reverse(std::span(piece.data).subspan(i, piece.dtype.size));
      }
      take(piece.values<float>());
    }
    while (content.remaining() > 0) next(std::min(kPieceBytes, content.remaining()));
  });
}

}  // namespace marrow
