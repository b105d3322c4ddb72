#pragma once

#include <map>

#include "base/function_ref.h"
#include "formats/npz.h"

namespace marrow {

/// An npz in a RangedFile. Each failure names its member.
class RangedArchive {
 public:
  explicit RangedArchive(RangedFile file);

  [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(name); }

  /// Those of the members that are there. One that holds Python objects fails with `bad-body`.
  [[nodiscard]] Members read(std::span<const std::string_view> names) const;

  /// Gives a float member's header, and then its values a few at a time, in the file's own order.
  void stream(std::string_view name, FunctionRef<void(const NpyHeader&)> begin,
              FunctionRef<void(std::span<const float>)> take) const;

 private:
  RangedFile file_;
  std::map<std::string, ZipEntry, std::less<>> entries_;
};

}  // namespace marrow
