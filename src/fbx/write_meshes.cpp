#include <algorithm>
#include <cmath>
#include <utility>

#include "fbx/conventions.h"
#include "fbx/write_parts.h"

namespace marrow::fbx {
namespace {

std::vector<double> doubles(std::span<const float> values) {
  return {values.begin(), values.end()};
}

double srgb_from_linear(double value) {
  return value < 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

/// A part's own stretch of the merged mesh, without its weights.
SkinnedMesh mesh_of(const SkinnedMesh& all, const MeshPart& part) {
  const auto rows = [&](const std::vector<float>& values, size_t width) -> std::vector<float> {
    if (values.empty()) return {};
    const auto first = values.begin() + part.first_vertex * width;
    return {first, first + part.vertex_count * width};
  };
  SkinnedMesh mesh{.positions = rows(all.positions, 3),
                   .normals = rows(all.normals, 3),
                   .uvs = rows(all.uvs, 2),
                   .colours = rows(all.colours, 3)};
  for (const uint32_t vertex :
       std::span(all.faces).subspan(size_t{part.first_face} * 3, size_t{part.face_count} * 3))
    mesh.faces.push_back(vertex - part.first_vertex);
  // The merged mesh has white where a part had no colours.
  if (std::ranges::all_of(mesh.colours, [](float value) { return value == 1; }))
    mesh.colours.clear();
  return mesh;
}

class MeshWriter {
 public:
  MeshWriter(Writing& writing, size_t part)
      : writing_(writing),
        out_(writing.out),
        character_(writing.scene.character),
        index_(part),
        part_(character_.parts[part]),
        written_(writing.layout.parts[part]) {}

  void write() {
    SkinnedMesh mesh = mesh_of(character_.mesh, part_);
    transform_mesh(mesh, written_.from_character);
    const Id geometry = out_.object("Geometry", part_.name, "Geometry", "Mesh", [&] {
      std::vector<int32_t> corners(mesh.faces.begin(), mesh.faces.end());
      for (size_t last = 2; last < corners.size(); last += 3) corners[last] = ~corners[last];
      out_.leaf("GeometryVersion", {124});
      out_.leaf("Vertices", {doubles(mesh.positions)});
      out_.leaf("PolygonVertexIndex", {corners});
      write_layer(mesh);
    });
    out_.connect(geometry, writing_.models[written_.node]);
    if (written_.is_skinned) write_skin(geometry);
    write_shapes(geometry);
  }

 private:
  void element(const char* type, const char* name, const char* mapping, const char* reference,
               FunctionRef<void()> write_arrays) {
    elements_.push_back(type);
    out_.branch(type, {0}, [&] {
      out_.leaf("Version", {std::string_view(type).ends_with("Smoothing") ? 102 : 101});
      out_.leaf("Name", {name});
      out_.leaf("MappingInformationType", {mapping});
      out_.leaf("ReferenceInformationType", {reference});
      write_arrays();
    });
  }

  void write_layer(const SkinnedMesh& mesh) {
    const std::vector<int32_t> corners(mesh.faces.begin(), mesh.faces.end());
    if (!mesh.normals.empty()) {
      element("LayerElementNormal", "", "ByVertice", "Direct",
              [&] { out_.leaf("Normals", {doubles(mesh.normals)}); });
    }
    // Unreal warns of a mesh that has no smoothing groups. Hard edges are split already.
    element("LayerElementSmoothing", "", "ByPolygon", "Direct",
            [&] { out_.leaf("Smoothing", {std::vector<int32_t>(part_.face_count, 1)}); });
    if (!mesh.colours.empty()) {
      std::vector<double> colours(mesh.vertex_count() * 4, 1);
      for (size_t i = 0; i < mesh.colours.size(); ++i)
        colours[i / 3 * 4 + i % 3] = srgb_from_linear(mesh.colours[i]);
      element("LayerElementColor", "Colour", "ByPolygonVertex", "IndexToDirect", [&] {
        out_.leaf("Colors", {colours});
        out_.leaf("ColorIndex", {corners});
      });
    }
    if (!mesh.uvs.empty()) {
      std::vector<double> uvs = doubles(mesh.uvs);
      for (size_t v = 1; v < uvs.size(); v += 2) uvs[v] = 1 - uvs[v];
      element("LayerElementUV", "UVMap", "ByPolygonVertex", "IndexToDirect", [&] {
        out_.leaf("UV", {uvs});
        out_.leaf("UVIndex", {corners});
      });
    }
    if (!character_.face_materials.empty()) {
      element("LayerElementMaterial", "", "ByPolygon", "IndexToDirect",
              [&] { out_.leaf("Materials", {connect_materials()}); });
    }
    out_.branch("Layer", {0}, [&] {
      out_.leaf("Version", {100});
      for (const char* type : elements_) {
        out_.branch("LayerElement", {}, [&] {
          out_.leaf("Type", {type});
          out_.leaf("TypedIndex", {0});
        });
      }
    });
  }

  /// Each face's place among the materials that are connected to the node.
  std::vector<int32_t> connect_materials() {
    std::map<uint32_t, int32_t> places;
    std::vector<int32_t> slots;
    for (const uint32_t material :
         std::span(character_.face_materials).subspan(part_.first_face, part_.face_count)) {
      const auto [entry, is_new] = places.emplace(material, places.size());
      if (is_new) out_.connect(writing_.materials.at(material), writing_.models[written_.node]);
      slots.push_back(entry->second);
    }
    return slots;
  }

  void write_skin(Id geometry) {
    struct Cluster {
      std::vector<int32_t> vertices;
      std::vector<double> weights;
    };
    const SkinnedMesh& mesh = character_.mesh;
    std::map<int32_t, Cluster> clusters;
    for (size_t slot = 0; slot < part_.vertex_count * mesh.influences; ++slot) {
      const size_t at = part_.first_vertex * mesh.influences + slot;
      const int32_t node = writing_.layout.node_of_bone[mesh.skin_indices[at]];
      if (mesh.skin_weights[at] == 0 || node == kNoJoint) continue;
      Cluster& cluster = clusters[node];
      const auto vertex = static_cast<int32_t>(slot / mesh.influences);
      if (cluster.vertices.empty() || cluster.vertices.back() != vertex) {
        cluster.vertices.push_back(vertex);
        cluster.weights.push_back(0);
      }
      cluster.weights.back() += mesh.skin_weights[at];
    }
    const Id skin = out_.object("Deformer", part_.name, "Deformer", "Skin", [&] {
      out_.leaf("Version", {101});
      out_.leaf("Link_DeformAcuracy", {50.0});
    });
    out_.connect(skin, geometry);
    const std::vector<WrittenNode>& nodes = writing_.layout.nodes;
    // Importers differ on where a bone rests if it has no cluster, so the first skin names all.
    const bool is_first = !std::exchange(writing_.has_skin, true);
    for (int32_t node = 0; is_first && node < std::ssize(nodes); ++node) {
      if (nodes[node].kind == WrittenNode::kLimb) clusters.try_emplace(node);
    }
    for (const auto& entry : clusters) {
      const WrittenNode& bone = nodes[entry.first];
      const Id cluster = out_.object("Deformer", bone.name, "SubDeformer", "Cluster", [&] {
        out_.leaf("Version", {100});
        out_.leaf("UserData", {"", ""});
        if (!entry.second.vertices.empty()) {
          out_.leaf("Indexes", {entry.second.vertices});
          out_.leaf("Weights", {entry.second.weights});
        }
        out_.matrix("Transform", inverse(bone.bind) * nodes[written_.node].bind);
        out_.matrix("TransformLink", bone.bind);
      });
      out_.connect(cluster, skin);
      out_.connect(writing_.models[entry.first], cluster);
    }
  }

  Id write_shape(const BlendShape& morph) {
    std::vector<int32_t> vertices;
    vertices.reserve(morph.vertices.size());
    for (const uint32_t vertex : morph.vertices)
      vertices.push_back(static_cast<int32_t>(vertex - part_.first_vertex));
    std::vector<float> offsets = morph.offsets;
    transform_vectors(offsets, written_.from_character.linear());
    // Importers drop a shape that has no vertex, and its tracks with it.
    if (vertices.empty()) vertices.resize(1);
    offsets.resize(vertices.size() * 3);
    return out_.object("Geometry", morph.name, "Geometry", "Shape", [&] {
      out_.leaf("Version", {100});
      out_.leaf("Indexes", {vertices});
      out_.leaf("Vertices", {doubles(offsets)});
      out_.leaf("Normals", {std::vector<double>(offsets.size())});
    });
  }

  void write_shapes(Id geometry) {
    Id deformer = 0;
    for (size_t m = 0; m < character_.morphs.size(); ++m) {
      const BlendShape& morph = character_.morphs[m];
      if (morph.part != index_) continue;
      if (deformer == 0) {
        deformer = out_.object("Deformer", part_.name, "Deformer", "BlendShape",
                               [&] { out_.leaf("Version", {100}); });
        out_.connect(deformer, geometry);
      }
      const Id channel =
          out_.object("Deformer", morph.name, "SubDeformer", "BlendShapeChannel", [&] {
            out_.leaf("Version", {100});
            out_.properties(
                [&] { out_.animatable("DeformPercent", morph.rest_weight * kPercent); });
            out_.leaf("DeformPercent", {morph.rest_weight * kPercent});
            out_.leaf("FullWeights", {std::vector{kPercent}});
          });
      out_.connect(channel, deformer);
      out_.connect(write_shape(morph), channel);
      writing_.channels[m] = channel;
    }
  }

  Writing& writing_;
  ObjectWriter& out_;
  const Character& character_;
  size_t index_;
  const MeshPart& part_;
  const WrittenPart& written_;
  std::vector<const char*> elements_;
};

void write_bind_pose(Writing& writing) {
  std::vector<int32_t> posed;
  for (const WrittenPart& part : writing.layout.parts) {
    if (part.is_skinned) posed.push_back(part.node);
  }
  if (posed.empty()) return;
  const std::vector<WrittenNode>& nodes = writing.layout.nodes;
  for (int32_t node = 0; node < std::ssize(nodes); ++node) {
    if (nodes[node].kind == WrittenNode::kLimb) posed.push_back(node);
  }
  ObjectWriter& out = writing.out;
  out.object("Pose", "BindPose", "Pose", "BindPose", [&] {
    out.leaf("Type", {"BindPose"});
    out.leaf("Version", {100});
    out.leaf("NbPoseNodes", {static_cast<int32_t>(posed.size())});
    for (const int32_t node : posed) {
      out.branch("PoseNode", {}, [&] {
        out.leaf("Node", {writing.models[node]});
        out.matrix("Matrix", nodes[node].bind);
      });
    }
  });
}

}  // namespace

void write_meshes(Writing& writing) {
  writing.channels.resize(writing.scene.character.morphs.size());
  for (size_t part = 0; part < writing.layout.parts.size(); ++part) {
    if (writing.layout.parts[part].node != kNoJoint) MeshWriter(writing, part).write();
  }
  write_bind_pose(writing);
}

}  // namespace marrow::fbx
