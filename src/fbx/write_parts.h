#pragma once

#include "fbx/object_writer.h"
#include "fbx/written_nodes.h"

/// The steps of write_scene.
namespace marrow::fbx {

/// What earlier steps wrote, for later ones to connect to.
struct Writing {
  const Export& scene;
  WrittenNodes layout;
  ObjectWriter out;
  std::vector<int32_t> rotation_orders;  // for each node
  std::vector<Id> models;                // for each node
  std::vector<Id> materials;
  std::vector<Id> channels;  // for each morph; zero where its mesh was not written
  bool has_skin = false;
};

void write_materials(Writing& writing);
/// With their skins and blend shapes.
void write_meshes(Writing& writing);

/// For each node, the `RotationOrder` that keeps its takes furthest from gimbal lock.
std::vector<int32_t> choose_rotation_orders(const Export& scene, const WrittenNodes& layout);
void write_takes(Writing& writing);
int64_t last_tick(const Clip& clip);

}  // namespace marrow::fbx
