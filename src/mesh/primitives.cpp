#include "mesh/primitives.h"

#include <algorithm>
#include <map>

#include "mesh/morphs.h"
#include "mesh/parts.h"
#include "mesh/weld.h"

namespace marrow {
namespace {

constexpr size_t kSetSize = 4;

template <class T>
std::span<const T> row_of(const std::vector<T>& values, size_t width, size_t vertex) {
  return values.empty() ? std::span<const T>() : std::span(values).subspan(vertex * width, width);
}

class Splitter {
 public:
  explicit Splitter(const Character& character)
      : character_(character),
        mesh_(character.mesh),
        classes_(morph_classes(morph_targets(character), mesh_.vertex_count())) {
    const std::vector<bool> is_mesh = mesh_only_bones(character);
    for (int32_t bone = 0; bone < std::ssize(is_mesh); ++bone) {
      joint_of_bone_.push_back(static_cast<uint16_t>(joints_.size()));
      if (!is_mesh[bone]) joints_.push_back(bone);
    }
  }

  [[nodiscard]] const std::vector<int32_t>& joints() const { return joints_; }

  /// `corners` are vertices of the merged mesh.
  [[nodiscard]] Primitive primitive(uint32_t part, uint32_t material,
                                    std::span<const uint32_t> corners) const {
    const Welding welding = weld_corners(corners);
    Primitive out{part, material};
    out.mesh.faces = welding.group_of;
    out.influences.resize((mesh_.influences + kSetSize - 1) / kSetSize);
    std::vector<uint32_t> vertices;
    for (const uint32_t corner : welding.firsts)
      add_vertex(vertices.emplace_back(corners[corner]), out);
    for (const BlendShape& shape : character_.morphs) {
      if (shape.part == part) out.morphs.push_back(dense_offsets(shape, vertices));
    }
    return out;
  }

 private:
  [[nodiscard]] Welding weld_corners(std::span<const uint32_t> corners) const {
    // A position, a normal, a uv, a colour, the influences and the morphs' class.
    const size_t words = 11 + 2 * mesh_.influences + 1;
    return weld(corners.size(), words, [&](size_t corner, std::span<uint32_t> key) {
      const uint32_t v = corners[corner];
      std::ranges::fill(key, classes_[v]);
      auto at = std::ranges::copy(row_of(mesh_.skin_indices, mesh_.influences, v), key.begin()).out;
      for (const std::span<const float> row :
           {row_of(mesh_.positions, 3, v), row_of(mesh_.normals, 3, v), row_of(mesh_.uvs, 2, v),
            row_of(mesh_.colours, 3, v), row_of(mesh_.skin_weights, mesh_.influences, v)}) {
        at = std::ranges::transform(row, at, weld_word).out;
      }
    });
  }

  void add_vertex(uint32_t v, Primitive& out) const {
    const auto append = [&](std::vector<float>& to, const std::vector<float>& from, size_t width) {
      const std::span<const float> row = row_of(from, width, v);
      to.insert(to.end(), row.begin(), row.end());
    };
    append(out.mesh.positions, mesh_.positions, 3);
    append(out.mesh.normals, mesh_.normals, 3);
    append(out.mesh.uvs, mesh_.uvs, 2);
    append(out.mesh.colours, mesh_.colours, 3);
    // glTF wants unit normals, and a face of no area has none.
    if (!mesh_.normals.empty() && load_vec3(&mesh_.normals[size_t{v} * 3]).isZero())
      out.mesh.normals.back() = 1;
    for (size_t k = 0; k < out.influences.size() * kSetSize; ++k) {
      const size_t at = v * mesh_.influences + k;
      const float weight = k < mesh_.influences ? mesh_.skin_weights[at] : 0;
      out.influences[k / kSetSize].weights.push_back(weight);
      out.influences[k / kSetSize].joints.push_back(
          weight == 0 ? 0 : joint_of_bone_[mesh_.skin_indices[at]]);
    }
  }

  static std::vector<float> dense_offsets(const BlendShape& shape,
                                          std::span<const uint32_t> vertices) {
    std::vector<float> offsets(vertices.size() * 3);
    for (size_t i = 0; i < vertices.size(); ++i) {
      const auto found = std::ranges::lower_bound(shape.vertices, vertices[i]);
      if (found == shape.vertices.end() || *found != vertices[i]) continue;
      std::copy_n(&shape.offsets[(found - shape.vertices.begin()) * 3], 3, &offsets[i * 3]);
    }
    return offsets;
  }

  const Character& character_;
  const SkinnedMesh& mesh_;
  std::vector<uint32_t> classes_;
  std::vector<int32_t> joints_;
  std::vector<uint16_t> joint_of_bone_;
};

void put_on_bone(Primitive& primitive, const Affine& bind_inverse) {
  primitive.influences.clear();
  transform_mesh(primitive.mesh, bind_inverse);
  for (std::vector<float>& offsets : primitive.morphs)
    transform_vectors(offsets, bind_inverse.linear());
}

}  // namespace

SplitCharacter split_primitives(const Character& character) {
  const std::vector<uint32_t>& faces = character.mesh.faces;
  const std::vector<uint32_t>& face_materials = character.face_materials;
  std::vector<MeshPart> parts = character.parts;
  if (parts.empty()) parts.push_back({.face_count = static_cast<uint32_t>(faces.size() / 3)});
  const Splitter splitter(character);
  std::vector<Primitive> primitives;
  for (uint32_t p = 0; p < parts.size(); ++p) {
    std::map<uint32_t, std::vector<uint32_t>> corners;
    for (size_t face = parts[p].first_face; face < parts[p].first_face + parts[p].face_count;
         ++face) {
      std::vector<uint32_t>& own = corners[face_materials.empty() ? 0 : face_materials[face]];
      own.insert(own.end(), &faces[face * 3], &faces[face * 3] + 3);
    }
    const bool needs_skin = !is_rigid(character, parts[p]);
    for (const auto& [material, own] : corners) {
      Primitive& added = primitives.emplace_back(splitter.primitive(p, material, own));
      if (!needs_skin) put_on_bone(added, character.bind_inverses[parts[p].bone]);
    }
  }
  return {std::move(primitives), splitter.joints()};
}

Eigen::AlignedBox3d bounds_of(std::span<const float> points) {
  Eigen::AlignedBox3d box;
  for (size_t i = 0; i < points.size(); i += 3) box.extend(load_vec3(&points[i]));
  return box;
}

}  // namespace marrow
