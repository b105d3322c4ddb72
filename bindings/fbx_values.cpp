#include "fbx_values.h"

namespace marrow::js {
namespace {

constexpr std::array<const char*, kMapKinds> kMapKeys{"colourMap", "opacityMap", "emissionMap",
                                                      "normalMap"};

}  // namespace

Material read_material(Value material) {
  Material result{read_string(material["name"]), read_vec3(material["colour"]),
                  number(material, "opacity"),   read_vec3(material["emission"]),
                  number(material, "roughness"), number(material, "metalness")};
  for (size_t kind = 0; kind < kMapKinds; ++kind)
    result.maps[kind] =
        static_cast<int32_t>(optional_number(material, kMapKeys[kind]).value_or(kNoImage));
  return result;
}

Value new_material(const Material& material) {
  const Value result = new_object({{"name", new_string(material.name)},
                                   {"colour", new_vec3(material.colour)},
                                   {"opacity", material.opacity},
                                   {"emission", new_vec3(material.emission)},
                                   {"roughness", material.roughness},
                                   {"metalness", material.metalness}});
  for (size_t kind = 0; kind < kMapKinds; ++kind) {
    if (material.maps[kind] != kNoImage)
      result.set(kMapKeys[kind], new_number(material.maps[kind]));
  }
  return result;
}

fbx::Take read_fbx_take(Value take) {
  fbx::Take result{read_string(take["name"]), read_string(take["notes"]), read_clip(take["clip"])};
  const Value morphs = take["morphs"];
  for (size_t i = 0; i < length_of(morphs); ++i)
    result.morphs.push_back(
        {count(morphs.at(i), "morph"), read_array<double>(morphs.at(i)["weights"])});
  return result;
}

Value new_fbx_take(const fbx::Take& take) {
  const Value morphs = new_list();
  for (const auto& [morph, weights] : take.morphs)
    morphs.push(new_object({{"morph", morph}, {"weights", new_array(weights)}}));
  return new_object({{"name", new_string(take.name)},
                     {"notes", new_string(take.notes)},
                     {"clip", new_clip(take.clip)},
                     {"morphs", morphs}});
}

}  // namespace marrow::js
