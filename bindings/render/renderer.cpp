#include "camera_values.h"
#include "render/paint.h"
#include "render/render_values.h"
#include "render/truth.h"

namespace marrow::js {
namespace {

using render::Detail;
using render::Rgb;

/// In the order of PICTURES in web/src/render/renderer.ts.
enum class Picture : uint8_t { kShaded, kSkin, kPlate, kNormal, kMask, kParts, kDepth };

render::Stage read_stage(Value setting) {
  const Value box = setting["sceneBox"];
  std::optional<SceneBox> scene_box;
  if (!box.is_undefined()) scene_box = read_scene_box(box);
  return {setting["floor"].is_true(), scene_box};
}

Address make_renderer(render::Surface surface, std::vector<uint8_t> parts, Value look,
                      Value setting) {
  auto resource = std::make_unique<RendererResource>(std::move(surface), read_stage(setting),
                                                     read_array<Rgb>(setting["background"]).at(0));
  resource->shaded_colours = look["colours"].is_undefined()
                                 ? render::paint(parts, read_array<Rgb>(look["palette"]))
                                 : read_array<Rgb>(look["colours"]);
  resource->skin_colours =
      render::paint(read_array<uint8_t>(look["clayTones"]), read_array<Rgb>(look["clay"]));
  resource->parts = std::move(parts);
  return adopt(std::move(resource));
}

Address create_for_character(Value value, Value look, Value setting) {
  const Character character = read_character(value);
  render::Surface surface(character);
  return make_renderer(std::move(surface),
                       render::label_by_bone(character.mesh, read_array<uint8_t>(look["parts"])),
                       look, setting);
}

Address create_for_mesh(Value mesh, Value look, Value setting) {
  return make_renderer({read_array<float>(mesh["positions"]), read_array<float>(mesh["normals"]),
                        read_array<uint32_t>(mesh["faces"])},
                       read_array<uint8_t>(look["parts"]), look, setting);
}

void set_bones(Address address, Value bones) {
  render::Renderer& renderer = renderer_at(address).renderer;
  renderer.surface().set_bones(read_array<simd::Matrix>(bones));
  renderer.forget_pose();
}

void set_vertices(Address address, Value positions, Value normals) {
  render::Renderer& renderer = renderer_at(address).renderer;
  renderer.surface().set_vertices(read_array<float>(positions), read_array<float>(normals));
  renderer.forget_pose();
}

/// `camera` is a projection's numbers, then width, height and near.
void look_through(Address address, Value camera) {
  const std::vector<double> n = read_array<double>(camera);
  check_image_size(n.at(16), n.at(17));
  renderer_at(address).renderer.look_through(
      {projection_of(n), static_cast<int32_t>(n[16]), static_cast<int32_t>(n[17]), n.at(18)});
}

void draw_picture(Address address, int picture_index, Value out) {
  RendererResource& held = renderer_at(address);
  render::Renderer& renderer = held.renderer;
  const auto picture = static_cast<Picture>(picture_index);
  if (picture == Picture::kDepth) {
    held.depths.resize(renderer.view().pixel_count());
    render::draw_depth(renderer.shot(Detail::kFaces), held.depths);
    copy_into(out, view(std::span(held.depths)));
    return;
  }
  const size_t size = renderer.view().pixel_count() * (picture < Picture::kMask ? 3 : 1);
  held.bytes.resize(std::max(held.bytes.size(), size));
  const std::span<uint8_t> image = std::span(held.bytes).first(size);
  if (picture == Picture::kShaded) renderer.draw(held.shaded_colours, image);
  if (picture == Picture::kSkin) renderer.draw(held.skin_colours, image);
  if (picture == Picture::kPlate) std::ranges::copy(renderer.plate().pixels(), image.begin());
  if (picture == Picture::kNormal) render::draw_normals(renderer.shot(Detail::kNormals), image);
  if (picture == Picture::kMask) render::draw_mask(renderer.shot(Detail::kCoverage), image);
  if (picture == Picture::kParts) {
    render::draw_parts(renderer.shot(Detail::kFaces), held.parts, image);
  }
  copy_into(out, view(image));
}

}  // namespace

EMSCRIPTEN_BINDINGS(renderer) {
  expose<create_for_character>("createCharacterRenderer");
  expose<create_for_mesh>("createMeshRenderer");
  expose<set_bones>("setBones");
  expose<set_vertices>("setVertices");
  expose<look_through>("lookThrough");
  expose<draw_picture>("drawPicture");
}

}  // namespace marrow::js
