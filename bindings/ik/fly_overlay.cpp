#include "fly_values.h"
#include "ik/fly/overlay.h"
#include "values.h"

namespace marrow::js {
namespace {

struct FlyOverlayResource : Resource {
  explicit FlyOverlayResource(fly::Overlay prepared) : overlay(std::move(prepared)) {}

  fly::Overlay overlay;
};

fly::Overlay& fly_overlay_at(Address address) {
  return resource_at<FlyOverlayResource>(address).overlay;
}

Value summarise_fly_mesh(Value bytes) {
  const fly::MeshSummary summary = fly::read_mesh_summary(InputFile(bytes).bytes());
  const Value result = new_object({{"restPoints", new_array(summary.rest_points)}});
  for (const auto& [name, array] : summary.names) result.set(name.c_str(), new_raw_array(array));
  return result;
}

Address create_fly_overlay(Value bytes, Value chains) {
  return adopt(std::make_unique<FlyOverlayResource>(fly::Overlay(
      fly::read_mesh_archive(InputFile(bytes).bytes()), read_each(chains, read_fly_chain))));
}

Value fly_overlay_colours(Address address) { return new_array(fly_overlay_at(address).colours()); }

Value fly_overlay_faces(Address address) { return new_array(fly_overlay_at(address).faces()); }

void hide_fly_parts(Address address, Value parts) {
  fly_overlay_at(address).hide(read_array<int32_t>(parts));
}

fly::OverlayPose read_overlay_pose(Value pose) {
  fly::OverlayPose read;
  const std::vector<Vec3> points = read_array<Vec3>(pose["points"]);
  for (const uint32_t row : read_array<uint32_t>(pose["rows"])) {
    read.points.push_back(row < points.size() ? points[row] : fly::unknown_point());
  }
  read.angles =
      read_each(pose["chains"], [](Value chain) { return read_array<double>(chain["angles"]); });
  read.sizes = read_each(pose["chains"], [](Value chain) {
    return fly::ChainSize{number(chain, "scale"), read_vec3(chain["shift"])};
  });
  if (!pose["bodyScale"].is_undefined()) read.body_scale = number(pose, "bodyScale");
  if (const Value root = pose["root"]; !root.is_undefined()) {
    const Quat rotation = read_array<Quat>(root["rotation"]).at(0).normalized();
    read.body = {rotation.toRotationMatrix(), *read.body_scale, read_vec3(root["position"])};
  }
  return read;
}

Value pose_fly_overlay(Address address, Value pose, Value positions, Value normals) {
  fly::Overlay& overlay = fly_overlay_at(address);
  const bool faces_changed = overlay.pose(read_overlay_pose(pose), !normals.is_undefined());
  copy_into(positions, view(overlay.positions()));
  if (!normals.is_undefined()) copy_into(normals, view(overlay.normals()));
  return new_object(
      {{"bounds", new_array(overlay.bounds())}, {"facesChanged", new_boolean(faces_changed)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(fly_overlay) {
  expose<summarise_fly_mesh>("summariseFlyMesh");
  expose<create_fly_overlay>("createFlyOverlay");
  expose<fly_overlay_colours>("flyOverlayColours");
  expose<fly_overlay_faces>("flyOverlayFaces");
  expose<hide_fly_parts>("hideFlyParts");
  expose<pose_fly_overlay>("poseFlyOverlay");
}

}  // namespace marrow::js
