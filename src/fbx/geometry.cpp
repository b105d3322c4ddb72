#include "fbx/geometry.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/limits.h"
#include "mesh/triangulate.h"

namespace marrow::fbx {
namespace {

// Bounds the search at a control point that thousands of different corners share.
constexpr size_t kMostComparedVertices = 64;

struct Corner {
  uint32_t index;
  uint32_t polygon;
  uint32_t point;
  uint32_t slot;  // of its material
};

/// One of a mesh's layer elements: values that belong to corners, polygons or control points.
template <class T>
class LayerElement {
 public:
  LayerElement(const Document& document, const Record& record, const char* values,
               const char* indices, size_t width)
      : values_(document.unpack<T>(record[values])), width_(width), rows_(values_.size() / width) {
    const std::string_view mapping = record["MappingInformationType"].string();
    if (mapping == "ByPolygonVertex") {
      owner_ = &Corner::index;
    } else if (mapping == "ByPolygon") {
      owner_ = &Corner::polygon;
    } else if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") {
      owner_ = &Corner::point;
    }
    if (record["ReferenceInformationType"].string().starts_with("Index"))
      indices_ = document.unpack<int32_t>(record[indices]);
    for (T& value : values_) {
      if (!(std::abs(static_cast<float>(value)) <= limits::kMagnitude)) value = 0;
    }
  }

  [[nodiscard]] bool empty() const { return rows_ == 0; }

  /// Leaves `out` as it is where the corner has no value, as an unmapped face has no uv.
  template <size_t Count>
  void read(const Corner& corner, T* out) const {
    size_t row = owner_ != nullptr ? corner.*owner_ : 0;
    if (!indices_.empty()) row = row < indices_.size() ? indices_[row] : rows_;
    if (row >= rows_) return;
    std::memcpy(out, &values_[row * width_], Count * sizeof(T));
  }

 private:
  std::vector<T> values_;
  std::vector<int32_t> indices_;
  size_t width_ = 1;
  size_t rows_ = 0;
  uint32_t Corner::* owner_ = nullptr;  // none if one value is for all
};

float linear_from_srgb(float value) {
  value = std::clamp(value, 0.0F, 1.0F);
  return value < 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

using Attributes = std::array<float, 8>;
constexpr size_t kNormal = 0;
constexpr size_t kUv = 3;
constexpr size_t kColour = 5;

class GeometryReader {
 public:
  GeometryReader(const Document& document, const Object& geometry, const Object& model,
                 MaterialList& materials)
      : document_(document),
        record_(*geometry.record),
        name_(model.name),
        points_(document.unpack<float>(record_["Vertices"])),
        normals_(document, record_["LayerElementNormal"], "Normals", "NormalsIndex", 3),
        colours_(document, record_["LayerElementColor"], "Colors", "ColorIndex", 4),
        slots_(document, record_["LayerElementMaterial"], "Materials", "", 1) {
    for (const Object* material : model.sources_of("Material")) add_slot(materials, material);
    if (slot_materials_.empty()) add_slot(materials, nullptr);
  }

  Geometry read() && {
    read_polygons();
    make_vertices();
    for (uint32_t& corner : out_.mesh.faces) corner = vertex_of_corner_[corner];
    if (std::ranges::all_of(out_.mesh.normals, [](float n) { return n == 0; }))
      out_.mesh.normals.clear();
    for (float& value : out_.mesh.colours) value = linear_from_srgb(value);
    return std::move(out_);
  }

 private:
  struct Slot {
    uint32_t material;
    const LayerElement<float>* uvs;
    std::optional<Affine> uv_transform;
  };

  void add_slot(MaterialList& materials, const Object* material) {
    const uint32_t index = materials.index_of(material);
    const UvMapping& mapping = materials.mappings[index];
    const Record* set = &record_["LayerElementUV"];
    document_.spend(static_cast<double>(record_.children.size()));
    for (const Record& child : record_.children) {
      if (child.name == set->name && !mapping.set.empty() && child["Name"].string() == mapping.set)
        set = &child;
    }
    const auto& uvs = uv_sets_.try_emplace(set, document_, *set, "UV", "UVIndex", 2).first->second;
    has_uvs_ |= !uvs.empty();
    const bool is_moved = max_difference(mapping.transform, Affine::Identity()) != 0;
    slot_materials_.push_back(
        {index, &uvs, is_moved ? std::optional(mapping.transform) : std::nullopt});
  }

  /// Lists the corners of the polygons that have an area, and makes faces of their places there.
  void read_polygons() {
    const Record& record = record_["PolygonVertexIndex"];
    check_limit(record.array_size(), limits::kFaces * 3, "a mesh's corner count");
    const std::vector<int32_t> indices = document_.unpack<int32_t>(record);
    corners_.reserve(indices.size());
    // Room for the most that there could be.
    out_.face_materials.resize(indices.size());
    out_.mesh.faces.resize(indices.size() * 3);
    Corner start{};
    for (uint32_t i = 0; i < indices.size(); ++i) {
      // A polygon's last index is inverted.
      if (indices[i] >= 0 && i + 1 < indices.size()) continue;
      if (i - start.index >= 2)
        add_polygon(start, std::span(indices).subspan(start.index, i + 1 - start.index));
      start = {i + 1, start.polygon + 1};
    }
    out_.face_materials.resize(face_count_);
    out_.mesh.faces.resize(face_count_ * 3);
  }

  void add_polygon(Corner corner, std::span<const int32_t> indices) {
    int32_t slot = 0;
    slots_.read<1>(corner, &slot);
    corner.slot = static_cast<size_t>(slot) < slot_materials_.size() ? slot : 0;
    const auto first = static_cast<uint32_t>(corners_.size());
    if (outline_.size() < indices.size()) outline_.resize(indices.size());
    for (size_t i = 0; i < indices.size(); ++i, ++corner.index) {
      corner.point = indices[i] < 0 ? ~indices[i] : indices[i];
      if (corner.point >= points_.size() / 3) {
        malformed({"mesh ", quote(name_), " uses vertex ", corner.point, ", but has ",
                   points_.size() / 3, "."});
      }
      corners_.push_back(corner);
      outline_[i] = load_vec3(&points_[size_t{corner.point} * 3]);
    }
    const std::span<const uint32_t> triangles =
        triangulator_.triangles(std::span(outline_).first(indices.size()));
    for (size_t i = 0; i < triangles.size(); i += 3, ++face_count_) {
      for (size_t k = 0; k < 3; ++k)
        out_.mesh.faces[face_count_ * 3 + k] = first + triangles[i + k];
      out_.face_materials[face_count_] = slot_materials_[corner.slot].material;
    }
  }

  [[nodiscard]] Attributes attributes_of(const Corner& corner) const {
    Attributes values{0, 0, 0, 0, 0, 1, 1, 1};
    float* uv = &values[kUv];
    const Slot& slot = slot_materials_[corner.slot];
    normals_.read<3>(corner, &values[kNormal]);
    slot.uvs->read<2>(corner, uv);
    colours_.read<3>(corner, &values[kColour]);
    if (slot.uv_transform) {
      const Vec3 moved = (*slot.uv_transform * Vec3(uv[0], uv[1], 0));
      for (const int i : {0, 1}) uv[i] = std::abs(moved[i]) < limits::kMagnitude ? moved[i] : 0;
    }
    // FBX counts v from an image's foot, and glTF from its top.
    uv[1] = 1 - uv[1];
    return values;
  }

  /// The corners' places, in order of their control points.
  [[nodiscard]] std::vector<uint32_t> corners_by_point() const {
    std::vector<uint32_t> starts(points_.size() / 3 + 1);
    for (const Corner& corner : corners_) ++starts[corner.point + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<uint32_t> sorted(corners_.size());
    for (uint32_t i = 0; i < corners_.size(); ++i) sorted[starts[corners_[i].point]++] = i;
    return sorted;
  }

  /// Each vertex's attributes.
  std::vector<Attributes> number_vertices() {
    std::vector<Attributes> vertices;
    vertices.reserve(points_.size() / 2);
    vertex_of_corner_.resize(corners_.size());
    out_.first_vertices.resize(points_.size() / 3 + 1);
    size_t begun = 0;  // control points
    for (const uint32_t place : corners_by_point()) {
      const Corner& corner = corners_[place];
      const size_t count = vertices.size();
      while (begun <= corner.point) out_.first_vertices[begun++] = count;
      const Attributes values = attributes_of(corner);
      size_t vertex =
          count - std::min(count - out_.first_vertices[corner.point], kMostComparedVertices);
      while (vertex < count && vertices[vertex] != values) ++vertex;
      if (vertex == count) vertices.push_back(values);
      vertex_of_corner_[place] = vertex;
    }
    std::fill(out_.first_vertices.begin() + begun, out_.first_vertices.end(), vertices.size());
    return vertices;
  }

  void make_vertices() {
    const std::vector<Attributes> vertices = number_vertices();
    const auto column = [&](size_t first, size_t width) {
      std::vector<float> values(vertices.size() * width);
      for (size_t v = 0; v < vertices.size(); ++v) {
        for (size_t i = 0; i < width; ++i) values[v * width + i] = vertices[v][first + i];
      }
      return values;
    };
    SkinnedMesh& mesh = out_.mesh;
    mesh.normals = column(kNormal, 3);
    if (has_uvs_) mesh.uvs = column(kUv, 2);
    if (!colours_.empty()) mesh.colours = column(kColour, 3);
    mesh.positions.resize(vertices.size() * 3);
    for (size_t point = 0; point < out_.point_count(); ++point) {
      for (size_t v = out_.first_vertices[point]; v < out_.first_vertices[point + 1]; ++v)
        std::memcpy(&mesh.positions[v * 3], &points_[point * 3], 3 * sizeof(float));
    }
  }

  const Document& document_;
  const Record& record_;
  std::string_view name_;
  std::vector<float> points_;
  LayerElement<float> normals_;
  LayerElement<float> colours_;
  LayerElement<int32_t> slots_;
  std::map<const Record*, LayerElement<float>> uv_sets_;
  bool has_uvs_ = false;
  std::vector<Slot> slot_materials_;
  size_t face_count_ = 0;
  Triangulator triangulator_;
  std::vector<Vec3> outline_;
  std::vector<Corner> corners_;
  std::vector<uint32_t> vertex_of_corner_;
  Geometry out_;
};

}  // namespace

Geometry read_geometry(const Document& document, const Object& geometry, const Object& model,
                       MaterialList& materials) {
  return GeometryReader(document, geometry, model, materials).read();
}

}  // namespace marrow::fbx
