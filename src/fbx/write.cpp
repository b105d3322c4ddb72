#include "fbx/write.h"

#include <algorithm>
#include <cmath>

#include "fbx/conventions.h"
#include "fbx/write_parts.h"

namespace marrow::fbx {
namespace {

// BVH files round their frame times. 29.97 fps is five times this far from 30.
constexpr double kSameRateShare = 2e-4;

/// A file has one rate. The highest loses no take's frames.
double file_rate(const Export& scene) {
  double fps = 0;
  for (const Take& take : scene.takes) fps = std::max(fps, 1 / take.clip.frame_time);
  return fps > 0 ? fps : kTimeModes[0];
}

int32_t time_mode(double fps) {
  // The modes that drop no frame numbers, and that older readers know.
  for (const int32_t mode : {1, 2, 3, 4, 5, 6, 9, 10, 11, 13, 15, 16, 17}) {
    if (std::abs(kTimeModes[mode] / fps - 1) < kSameRateShare) return mode;
  }
  return kCustomTimeMode;
}

void write_settings(ObjectWriter& out, const Export& scene) {
  const int32_t mode = time_mode(file_rate(scene));
  int64_t stop = 0;
  for (const Take& take : scene.takes) stop = std::max(stop, last_tick(take.clip));
  out.branch("GlobalSettings", {}, [&] {
    out.leaf("Version", {1000});
    out.properties([&] {
      for (const char* name : {"UpAxis", "OriginalUpAxis"})
        out.integer(name, scene.is_z_up ? 2 : 1);
      for (const char* name : {"UpAxisSign", "OriginalUpAxisSign", "CoordAxisSign"})
        out.integer(name, 1);
      out.integer("FrontAxis", scene.is_z_up ? 1 : 2);
      out.integer("FrontAxisSign", scene.is_z_up ? -1 : 1);
      out.integer("CoordAxis", 0);
      for (const char* name : {"UnitScaleFactor", "OriginalUnitScaleFactor"}) out.number(name, 1);
      out.choice("TimeMode", mode);
      out.time("TimeSpanStart", 0);
      out.time("TimeSpanStop", stop);
      out.number("CustomFrameRate", mode == kCustomTimeMode ? file_rate(scene) : kTimeModes[mode]);
    });
  });
}

void write_document(ObjectWriter& out, const Export& scene) {
  out.branch("Documents", {}, [&] {
    out.leaf("Count", {1});
    out.branch("Document", {Id{1}, "Scene", "Scene"}, [&] {
      out.properties(
          [&] { out.text("ActiveAnimStackName", scene.takes.empty() ? "" : scene.takes[0].name); });
      out.leaf("RootNode", {kSceneRoot});
    });
  });
  out.branch("References", {}, [] {});
}

Id write_model(ObjectWriter& out, const WrittenNode& node, int32_t order) {
  constexpr std::array<const char*, 3> kSubtypes{"Null", "LimbNode", "Mesh"};
  const char* subtype = kSubtypes[node.kind];
  const Id model = out.object("Model", node.name, "Model", subtype, [&] {
    out.leaf("Version", {232});
    out.properties([&] {
      out.choice("RotationOrder", order);
      out.flag("RotationActive", true);
      out.choice("InheritType", static_cast<int32_t>(Inherit::kMatrix));
      out.integer("DefaultAttributeIndex", 0);
      out.animatable("Lcl Translation", "Lcl Translation", node.saved.translation);
      out.animatable("Lcl Rotation", "Lcl Rotation",
                     euler_near(node.saved.rotation, kRotationOrders[order], Vec3::Zero()));
      out.animatable("Lcl Scaling", "Lcl Scaling", node.saved.scale);
    });
    out.leaf("Shading", {true});
    out.leaf("Culling", {"CullingOff"});
  });
  if (node.kind == WrittenNode::kMesh) return model;
  const Id attribute = out.object("NodeAttribute", node.name, "NodeAttribute", subtype, [&] {
    out.leaf("TypeFlags", {node.kind == WrittenNode::kLimb ? "Skeleton" : "Null"});
  });
  out.connect(attribute, model);
  return model;
}

void write_models(Writing& writing) {
  for (const WrittenNode& node : writing.layout.nodes) {
    const Id model = write_model(writing.out, node, writing.rotation_orders[writing.models.size()]);
    writing.models.push_back(model);
    writing.out.connect(model, node.parent == kNoJoint ? kSceneRoot : writing.models[node.parent]);
  }
}

/// Unity lists a file's clips from this section.
void write_take_list(ObjectWriter& out, const Export& scene) {
  out.branch("Takes", {}, [&] {
    out.leaf("Current", {scene.takes.empty() ? "" : scene.takes[0].name});
    for (const Take& take : scene.takes) {
      out.branch("Take", {take.name}, [&] {
        out.leaf("FileName", {take.name + ".tak"});
        for (const char* span : {"LocalTime", "ReferenceTime"})
          out.leaf(span, {int64_t{0}, last_tick(take.clip)});
      });
    }
  });
}

}  // namespace

Bytes write_scene(const Export& scene) {
  Writing writing{scene, WrittenNodes(scene), ObjectWriter(kCreator)};
  writing.rotation_orders = choose_rotation_orders(scene, writing.layout);
  write_settings(writing.out, scene);
  write_document(writing.out, scene);
  writing.out.sections([&] {
    write_models(writing);
    write_materials(writing);
    write_meshes(writing);
    write_takes(writing);
  });
  write_take_list(writing.out, scene);
  return std::move(writing.out).finish();
}

}  // namespace marrow::fbx
