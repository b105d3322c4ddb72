#include "camera_values.h"
#include "render/render_values.h"
#include "render/truth.h"

namespace marrow::js {
namespace {

using render::Colouring;
using render::Detail;

/// In the order of PICTURES in web/src/render/renderer.ts.
enum class Picture : uint8_t {
  kShaded,
  kSkin,
  kTextured,
  kPlate,
  kNormal,
  kMask,
  kParts,
  kInstances,
  kDepth,
  kFlow
};

Address create_for_character(Value value, Value look, Value setting) {
  Character character = read_character(value);
  render::Surface surface(character);
  const render::PropRule props{read_array<render::Carries>(look["carries"]),
                               static_cast<uint8_t>(count(look, "propLabel")),
                               number(look, "legMetres")};
  std::vector<uint8_t> parts =
      render::label_vertices(character, read_array<uint8_t>(look["parts"]), props);
  render::Finish finish{.uvs = std::move(character.mesh.uvs),
                        .colours = std::move(character.mesh.colours),
                        .face_materials = std::move(character.face_materials)};
  return adopt(std::make_unique<RendererResource>(
      dressed(std::move(surface), std::move(parts), look, std::move(finish)),
      read_setting(setting)));
}

Address create_for_mesh(Value mesh, Value look, Value setting) {
  render::Surface surface(read_array<float>(mesh["positions"]), read_array<float>(mesh["normals"]),
                          read_array<uint32_t>(mesh["faces"]));
  return adopt(std::make_unique<RendererResource>(
      dressed(std::move(surface), read_array<uint8_t>(look["parts"]), look, {}),
      read_setting(setting)));
}

void set_setting(Address address, Value setting) {
  renderer_at(address).renderer.set_setting(read_setting(setting));
}

void set_others(Address address, Value addresses) {
  std::vector<std::shared_ptr<render::Subject>> others;
  for (const uint32_t other : read_array<uint32_t>(addresses))
    others.push_back(renderer_at(other).renderer.subjects()[0]);
  renderer_at(address).renderer.set_others(others);
}

void set_bones(Address address, Value bones) {
  renderer_at(address).surface().set_bones(read_array<simd::Matrix>(bones));
}

void set_morphs(Address address, Value weights) {
  renderer_at(address).surface().set_morphs(read_array<float>(weights));
}

void set_vertices(Address address, Value positions, Value normals) {
  renderer_at(address).surface().set_vertices(read_array<float>(positions),
                                              read_array<float>(normals));
}

/// `camera` is a projection's numbers, then width, height and near.
void look_through(Address address, Value camera) {
  const std::vector<double> n = read_array<double>(camera);
  check_image_size(n.at(16), n.at(17));
  renderer_at(address).renderer.look_through(
      {projection_of(n), static_cast<int32_t>(n[16]), static_cast<int32_t>(n[17]), n.at(18)});
}

void mark_next(Address address) {
  RendererResource& held = renderer_at(address);
  for (const auto& subject : held.renderer.subjects()) subject->surface.mark_next();
  held.next_view = held.renderer.view();
}

void draw_floats(RendererResource& held, Picture picture) {
  const render::Shot shot = held.renderer.shot(Detail::kFaces);
  held.floats.resize(shot.view.pixel_count() * (picture == Picture::kFlow ? 2 : 1));
  if (picture == Picture::kDepth) {
    render::draw_depth(shot, held.floats);
    return;
  }
  const auto has_next = [](const auto& subject) { return subject->surface.has_next(); };
  if (!held.next_view || !std::ranges::all_of(shot.subjects, has_next))
    fail("bad-argument", {"flow leads to the next frame. Pose that first, and call markNext()."});
  render::draw_flow(shot, *held.next_view, held.floats);
}

void draw_picture(Address address, int picture_index, Value out) {
  RendererResource& held = renderer_at(address);
  render::Renderer& renderer = held.renderer;
  const auto picture = static_cast<Picture>(picture_index);
  if (picture >= Picture::kDepth) {
    draw_floats(held, picture);
    copy_into(out, view(std::span(held.floats)));
    return;
  }
  const size_t size = renderer.view().pixel_count() * (picture < Picture::kMask ? 3 : 1);
  held.bytes.resize(std::max(held.bytes.size(), size));
  const std::span<uint8_t> image = std::span(held.bytes).first(size);
  if (picture == Picture::kShaded) renderer.draw(Colouring::kParts, image);
  if (picture == Picture::kSkin) renderer.draw(Colouring::kClay, image);
  if (picture == Picture::kTextured) renderer.draw(Colouring::kMaterials, image);
  if (picture == Picture::kPlate) std::ranges::copy(renderer.plate().pixels(), image.begin());
  if (picture == Picture::kNormal) render::draw_normals(renderer.shot(Detail::kNormals), image);
  if (picture == Picture::kMask) render::draw_mask(renderer.shot(Detail::kCoverage), image);
  if (picture == Picture::kParts) render::draw_parts(renderer.shot(Detail::kFaces), image);
  if (picture == Picture::kInstances) render::draw_instances(renderer.shot(Detail::kFaces), image);
  copy_into(out, view(image));
}

}  // namespace

EMSCRIPTEN_BINDINGS(renderer) {
  expose<create_for_character>("createCharacterRenderer");
  expose<create_for_mesh>("createMeshRenderer");
  expose<set_setting>("setSetting");
  expose<set_others>("setOthers");
  expose<set_bones>("setBones");
  expose<set_morphs>("setMorphs");
  expose<set_vertices>("setVertices");
  expose<look_through>("lookThrough");
  expose<mark_next>("markNext");
  expose<draw_picture>("drawPicture");
}

}  // namespace marrow::js
