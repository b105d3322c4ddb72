#include "fbx/read.h"

#include "fbx_values.h"

namespace marrow::js {
namespace {

Value new_image(const fbx::ImageFile& image, ByteView file) {
  const auto* start = reinterpret_cast<const uint8_t*>(image.content.data());
  return new_object({{"relativePath", new_string(image.relative_path)},
                     {"path", new_string(image.path)},
                     {"start", image.content.empty() ? 0 : start - file.data()},
                     {"length", image.content.size()},
                     {"base64", new_strings(image.base64)}});
}

/// `decode` takes a name's bytes, and gives a string or undefined.
Value read_fbx(Value bytes, Value decode) {
  const InputFile file(bytes);
  const auto decode_name = [&](std::string_view raw) -> std::optional<std::string> {
    const Value text(decode.get()(view(as_byte_view(raw)).get()));
    return text.is_undefined() ? std::nullopt : std::optional(read_string(text));
  };
  const fbx::Scene scene = fbx::read_scene(file.bytes(), decode_name);
  const Value materials = new_list();
  for (const Material& material : scene.materials) materials.push(new_material(material));
  const Value images = new_list();
  for (const fbx::ImageFile& image : scene.images) images.push(new_image(image, file.bytes()));
  const Value takes = new_list();
  for (const fbx::Take& take : scene.takes) takes.push(new_fbx_take(take));
  return new_object({{"character", new_character(scene.character)},
                     {"saved", new_skeleton(scene.saved)},
                     {"materials", materials},
                     {"tintsMaps", new_boolean(scene.tints_maps)},
                     {"images", images},
                     {"takes", takes},
                     {"warnings", new_warnings(scene.warnings)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(fbx_reader) { expose<read_fbx>("readFbx"); }

}  // namespace marrow::js
