#include "fbx/object_writer.h"

#include <array>

namespace marrow::fbx {
namespace {

constexpr std::array<std::string_view, 13> kObjectTypes{
    "GlobalSettings", "NodeAttribute",      "Model",         "Geometry", "Deformer",
    "Pose",           "Material",           "Texture",       "Video",    "AnimationStack",
    "AnimationLayer", "AnimationCurveNode", "AnimationCurve"};

}  // namespace

void ObjectWriter::sections(FunctionRef<void()> write_objects) {
  size_t total_place = 0;
  std::vector<size_t> places;
  branch("Definitions", {}, [&] {
    leaf("Version", {100});
    total_place = leaf_for_count("Count");
    for (const std::string_view type : kObjectTypes)
      branch("ObjectType", {type}, [&] { places.push_back(leaf_for_count("Count")); });
  });
  branch("Objects", {}, write_objects);
  counts_["GlobalSettings"] = 1;
  size_t total = 0;
  for (size_t i = 0; i < places.size(); ++i) {
    set_count(places[i], counts_[kObjectTypes[i]]);
    total += counts_[kObjectTypes[i]];
  }
  set_count(total_place, total);
  branch("Connections", {}, [&] {
    for (const auto& [source, target, property] : links_) {
      if (property == nullptr) {
        leaf("C", {"OO", source, target});
      } else {
        leaf("C", {"OP", source, target, property});
      }
    }
  });
}

Id ObjectWriter::object(const char* type, std::string_view name, const char* kind,
                        const char* subtype, FunctionRef<void()> write_children) {
  const Id id = ++last_id_;
  ++counts_[type];
  // Readers end a name at its first zero.
  std::string full(name);
  std::erase(full, '\0');
  branch(type, {id, full.append(kNameSeparator).append(kind), subtype}, write_children);
  return id;
}

void ObjectWriter::connect(Id source, Id target, const char* property) {
  links_.push_back({source, target, property});
}

void ObjectWriter::properties(FunctionRef<void()> write_each) {
  branch("Properties70", {}, write_each);
}

void ObjectWriter::integer(const char* name, int32_t value) {
  leaf("P", {name, "int", "Integer", "", value});
}

void ObjectWriter::choice(const char* name, int32_t value) {
  leaf("P", {name, "enum", "", "", value});
}

void ObjectWriter::flag(const char* name, bool value) {
  leaf("P", {name, "bool", "", "", int32_t{value}});
}

void ObjectWriter::number(const char* name, double value) {
  leaf("P", {name, "double", "Number", "", value});
}

void ObjectWriter::time(const char* name, int64_t ticks) {
  leaf("P", {name, "KTime", "Time", "", ticks});
}

void ObjectWriter::text(const char* name, std::string_view value, const char* flags) {
  leaf("P", {name, "KString", "", flags, value});
}

void ObjectWriter::animatable(const char* name, double value) {
  leaf("P", {name, "Number", "", "A", value});
}

void ObjectWriter::animatable(const char* name, const char* type, const Vec3& value) {
  leaf("P", {name, type, "", "A", value.x(), value.y(), value.z()});
}

void ObjectWriter::matrix(const char* name, const Affine& value) {
  std::vector<double> columns(16);
  Eigen::Matrix4d::Map(columns.data()).topRows<3>() = value.matrix();
  columns.back() = 1;
  leaf(name, {columns});
}

}  // namespace marrow::fbx
