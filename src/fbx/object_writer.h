#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "formats/fbx_write.h"

namespace marrow::fbx {

using Id = int64_t;
constexpr Id kSceneRoot = 0;

/// Writes objects and their properties, and keeps their counts and connections for the sections
/// that list those.
class ObjectWriter : public RecordWriter {
 public:
  using RecordWriter::RecordWriter;

  /// The `Definitions`, `Objects` and `Connections` sections.
  void sections(FunctionRef<void()> write_objects);

  /// `kind` is the class that follows the name, such as SubDeformer.
  Id object(const char* type, std::string_view name, const char* kind, const char* subtype,
            FunctionRef<void()> write_children);
  /// To the object, or to one of its properties.
  void connect(Id source, Id target, const char* property = nullptr);

  void properties(FunctionRef<void()> write_each);
  void integer(const char* name, int32_t value);
  void choice(const char* name, int32_t value);
  void flag(const char* name, bool value);
  void number(const char* name, double value);
  void time(const char* name, int64_t ticks);
  void text(const char* name, std::string_view value, const char* flags = "");
  /// These two can be animated. `type` is Color, or a transform's own name.
  void animatable(const char* name, double value);
  void animatable(const char* name, const char* type, const Vec3& value);

  void matrix(const char* name, const Affine& value);

 private:
  struct Link {
    Id source;
    Id target;
    const char* property;
  };

  Id last_id_ = 1'000'000;
  std::map<std::string_view, size_t> counts_;
  std::vector<Link> links_;
};

}  // namespace marrow::fbx
