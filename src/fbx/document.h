#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/function_ref.h"
#include "base/geometry.h"
#include "formats/fbx.h"

/// What FBX's records mean: objects with properties, joined by connections.
namespace marrow::fbx {

/// A `Properties70` list. What it omits comes from its template.
class Properties {
 public:
  Properties() = default;
  Properties(const Record& owner, const Properties* defaults);

  [[nodiscard]] const Record* find(std::string_view name) const;
  /// `fallback` also stands in for a number that is not finite.
  [[nodiscard]] double number(std::string_view name, double fallback) const;
  [[nodiscard]] Vec3 vector(std::string_view name, const Vec3& fallback) const;
  [[nodiscard]] std::string_view string(std::string_view name) const;

 private:
  std::vector<const Record*> by_name_;
  const Properties* defaults_ = nullptr;
};

struct Object;

/// `property` is the one of the target that the source is connected to, if any.
struct Connection {
  const Object* object;
  std::string_view property;
};

struct Object {
  size_t index;
  std::string_view type;     // such as Model
  std::string_view subtype;  // such as LimbNode
  std::string_view name;     // in the file's own encoding
  const Record* record;
  Properties properties;
  // In the file's order, which is that of a node's materials and of a take's layers.
  std::vector<Connection> sources;
  std::vector<Connection> targets;

  /// With no subtype, any will do.
  [[nodiscard]] std::vector<const Object*> sources_of(std::string_view wanted_type,
                                                      std::string_view wanted_subtype = {}) const;
};

/// A name that is not ASCII as UTF-8, or nothing if it is not in the expected encoding.
using NameDecoder = FunctionRef<std::optional<std::string>(std::string_view)>;

class Document {
 public:
  /// The bytes and the decoder must outlive it.
  Document(ByteView bytes, NameDecoder decode);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] const File& file() const { return file_; }
  [[nodiscard]] std::string_view creator() const;
  [[nodiscard]] const std::vector<Object>& objects() const { return objects_; }
  [[nodiscard]] const Object* find(int64_t id) const;

  /// From the file's axes to +Y up and +Z to the front. It is a mirror if they are left-handed.
  [[nodiscard]] Mat3 axes() const;
  [[nodiscard]] double metres_per_unit() const;
  [[nodiscard]] double fps() const;
  [[nodiscard]] double ticks_per_second() const { return ticks_per_second_; }

  /// For a name that things are matched by. Fails with `bad-encoding`.
  [[nodiscard]] std::string name_of(const Object& object) const;
  /// For other text, which is kept as it is if it cannot be decoded.
  [[nodiscard]] std::string text(std::string_view raw) const;

  /// `record.array()`, within a limit on the total, since many objects may use one array.
  template <class T>
  [[nodiscard]] std::vector<T> unpack(const Record& record) const {
    spend(static_cast<double>(record.array_size()) * sizeof(T));
    return record.array<T>();
  }
  /// Counts bytes against that limit.
  void spend(double bytes) const;

 private:
  void read_objects();
  void read_connections();
  [[nodiscard]] std::optional<std::string> decoded(std::string_view raw) const;

  File file_;
  NameDecoder decode_;
  Properties settings_;
  double ticks_per_second_;
  std::vector<std::pair<std::string_view, Properties>> templates_;
  std::vector<Object> objects_;
  std::vector<std::pair<int64_t, size_t>> by_id_;
  mutable double unpacked_bytes_ = 0;
};

}  // namespace marrow::fbx
