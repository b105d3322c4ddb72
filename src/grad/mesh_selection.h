#pragma once

#include <span>
#include <vector>

#include "model/skinned_mesh.h"

/// Smaller meshes made of some of a mesh's vertices. The mesh has passed check_mesh.
namespace marrow::grad {

/// Those vertices in that order, with no faces or normals. Fails on an index that is no vertex's.
SkinnedMesh select_vertices(const SkinnedMesh& mesh, std::span<const double> indices);

/// Faces over a mesh's distinct positions.
struct WeldedSurface {
  std::vector<float> positions;
  std::vector<uint32_t> faces;    // without those that welding leaves flat
  std::vector<uint32_t> sources;  // for each position, the mesh's first vertex there
};

WeldedSurface weld_surface(const SkinnedMesh& mesh);

struct TrackerMesh {
  SkinnedMesh mesh;
  std::vector<uint32_t> sources;  // for each vertex, the one of the original mesh that it is
};

/// What `faces`, a simplification of the surface's, use of the mesh, with weights that sum to one.
TrackerMesh keep_faces(const SkinnedMesh& mesh, const WeldedSurface& surface,
                       std::span<const uint32_t> faces);

}  // namespace marrow::grad
