#include "camera_values.h"
#include "render/paint.h"
#include "render/render_values.h"

namespace marrow::js {
namespace {

using render::Rgb;

render::Material read_material(Value material) {
  const std::vector<uint8_t> wraps = read_array<uint8_t>(material["wraps"]);
  return {
      .colour = read_array<simd::F32x4>(material["colour"]).at(0),
      .image = static_cast<int32_t>(number(material, "image")),
      .sampler = {{static_cast<render::Wrap>(wraps.at(0)), static_cast<render::Wrap>(wraps.at(1))},
                  material["isPixelated"].is_true()},
      .has_map_alpha = material["hasMapAlpha"].is_true(),
      .cutoff = static_cast<float>(number(material, "cutoff")),
      .is_one_sided = material["isOneSided"].is_true()};
}

render::Lights read_lights(Value light) {
  render::LightSetting setting{.key = static_cast<float>(number(light, "key")),
                               .ambient = static_cast<float>(number(light, "ambient")),
                               .is_flat = light["isFlat"].is_true()};
  if (!light["toKey"].is_undefined()) setting.to_key = to_simd(read_vec3(light["toKey"]));
  if (!light["colour"].is_undefined()) setting.key_colour = read_array<Rgb>(light["colour"]).at(0);
  return render::Lights(setting);
}

/// From an image of three channels or four.
render::Texture read_texture(Value image) {
  check_image_size(number(image, "width"), number(image, "height"));
  const size_t channels = count(image, "channels");
  const Bytes given = read_array<uint8_t>(image["data"]);
  Image rgba{{count(image, "width"), count(image, "height"), 4},
             Bytes(given.size() / channels * 4, 255)};
  for (size_t i = 0; i < given.size() / channels; ++i)
    std::copy_n(&given[i * channels], 3, &rgba.pixels[i * 4]);
  return render::Texture(std::move(rgba));
}

}  // namespace

render::Setting read_setting(Value setting) {
  const Value box = setting["sceneBox"];
  std::optional<SceneBox> scene_box;
  if (!box.is_undefined()) scene_box = read_scene_box(box);
  return {{setting["floor"].is_true(), scene_box},
          std::make_shared<render::Texture>(read_texture(setting["sky"])),
          read_array<Rgb>(setting["floorColour"]).at(0),
          read_lights(setting["light"])};
}

std::shared_ptr<render::Subject> dressed(render::Surface surface, std::vector<uint8_t> parts,
                                         Value look, render::Finish finish) {
  const Value materials = look["materials"];
  for (size_t i = 0; i < length_of(materials); ++i)
    finish.materials.push_back(read_material(materials.at(i)));
  const Value images = look["images"];
  for (size_t i = 0; i < length_of(images); ++i)
    finish.images.push_back(read_array<uint8_t>(images.at(i)));
  const std::vector<Rgb> colours = read_array<Rgb>(look["colours"]);
  for (const Rgb& colour : colours) {
    const simd::F32x4 linear = render::Gamma::tables().linear(colour.data());
    finish.colours.insert(finish.colours.end(), {linear[0], linear[1], linear[2]});
  }
  auto subject =
      std::make_shared<render::Subject>(std::move(surface), std::move(parts), std::move(finish));
  subject->shaded_colours =
      colours.empty() ? render::paint(subject->parts, read_array<Rgb>(look["palette"])) : colours;
  subject->clay_colours =
      render::paint(read_array<uint8_t>(look["clayTones"]), read_array<Rgb>(look["clay"]));
  return subject;
}

}  // namespace marrow::js
