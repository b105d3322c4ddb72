#pragma once

#include <cstdint>
#include <vector>

#include "base/geometry.h"
#include "base/ndarray.h"

namespace marrow::fly {

/// A piece of the mesh that moves as one: a node of a chain, a leg's bone, or else the body.
struct Slot {
  int32_t chain = -1;
  int32_t depth = -1;
  int32_t from_point = -1;
  int32_t to_point = -1;
};

/// A pack's mesh.npz. Every index is in range, except those of chains, which only the pack knows.
struct MeshArchive {
  std::vector<float> vertices;
  std::vector<uint32_t> faces;
  std::vector<uint8_t> face_colours;
  std::vector<uint32_t> vertex_slots;
  std::vector<int32_t> vertex_parts;
  std::vector<Slot> slots;
  std::vector<Vec3> rest_points;
  std::vector<uint32_t> anchor_points;
};

MeshArchive read_mesh_archive(ByteView archive);

/// What fitting needs of the archive, which leaves the mesh itself packed.
struct MeshSummary {
  std::vector<Vec3> rest_points;
  Members names;  // `point_names` and `part_names`, where it has them as text
};

MeshSummary read_mesh_summary(ByteView archive);

}  // namespace marrow::fly
