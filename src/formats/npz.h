#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "formats/npy.h"
#include "formats/zip.h"

namespace marrow {

struct NpzMember {
  std::string name;  // without ".npy"
  NpyHeader header;
  std::optional<NdArray> array;  // absent for Python objects, records and dates
};

using MemberFilter = FunctionRef<bool(std::string_view name)>;

/// Reads the wanted members one at a time, so that only one is held inflated. Entries that are not
/// arrays are passed over. A failure names its member.
void for_each_member(ByteView archive, MemberFilter wanted, FunctionRef<void(NpzMember)> visit);

/// The wanted members that hold readable arrays.
Members read_npz(ByteView archive, MemberFilter wanted);

/// The same entries, each passed through `deflate`.
Bytes recompress(ByteView archive, Bytes (*deflate)(ByteView));

void add_member(ZipWriter& writer, std::string_view name, const NdArray& array,
                NpyLayout layout = {});

}  // namespace marrow
