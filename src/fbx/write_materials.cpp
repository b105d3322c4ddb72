#include <cmath>

#include "fbx/conventions.h"
#include "fbx/write_parts.h"
#include "formats/deflate.h"

namespace marrow::fbx {
namespace {

constexpr std::array<const char*, kMapKinds> kMapTargets{"DiffuseColor", "TransparentColor",
                                                         "EmissiveColor", "NormalMap"};
constexpr double kSpecularShare = 0.25;

/// Importers unpack embedded images into one folder, so the name must differ with the content.
std::string file_name_of(const Bytes& image) {
  const bool is_png = !image.empty() && image[0] == 0x89;
  return join({"texture_", std::to_string(crc32_of(image)), is_png ? ".png" : ".jpg"});
}

Id write_video(ObjectWriter& out, const Bytes& image) {
  const std::string name = file_name_of(image);
  return out.object("Video", name, "Video", "Clip", [&] {
    out.leaf("Type", {"Clip"});
    out.properties([&] { out.leaf("P", {"Path", "KString", "XRefUrl", "", name}); });
    out.leaf("UseMipMap", {0});
    out.leaf("Filename", {name});
    out.leaf("RelativeFilename", {name});
    out.leaf("Content", {image});
  });
}

Id write_texture(ObjectWriter& out, const Bytes& image) {
  const std::string name = file_name_of(image);
  return out.object("Texture", name, "Texture", "", [&] {
    out.leaf("Type", {"TextureVideoClip"});
    out.leaf("Version", {202});
    out.leaf("TextureName", {join({name, kNameSeparator, "Texture"})});
    out.properties([&] { out.flag("UseMaterial", true); });
    out.leaf("Media", {join({name, kNameSeparator, "Video"})});
    out.leaf("FileName", {name});
    out.leaf("RelativeFilename", {name});
  });
}

Id write_material(ObjectWriter& out, const Material& material) {
  return out.object("Material", material.name, "Material", "", [&] {
    out.leaf("Version", {102});
    out.leaf("ShadingModel", {"Phong"});
    out.leaf("MultiLayer", {0});
    out.properties([&] {
      const double shininess = std::pow((1 - material.roughness) * kRootOfFullShininess, 2);
      out.animatable("DiffuseColor", "Color", material.colour);
      out.animatable("DiffuseFactor", 1);
      out.animatable("EmissiveColor", "Color", material.emission);
      out.animatable("EmissiveFactor", 1);
      out.animatable("AmbientColor", "Color", Vec3::Zero());
      out.animatable("TransparentColor", "Color", Vec3::Constant(material.opacity < 1 ? 1 : 0));
      out.animatable("TransparencyFactor", 1 - material.opacity);
      out.number("Opacity", material.opacity);
      out.animatable("SpecularColor", "Color", Vec3::Constant(kSpecularShare));
      out.animatable("SpecularFactor", kSpecularShare);
      out.number("Shininess", shininess);
      out.animatable("ShininessExponent", shininess);
      out.animatable("ReflectionFactor", material.metalness);
    });
  });
}

}  // namespace

void write_materials(Writing& writing) {
  ObjectWriter& out = writing.out;
  std::vector<Id> textures;
  for (const Bytes& image : writing.scene.images) {
    textures.push_back(write_texture(out, image));
    out.connect(write_video(out, image), textures.back());
  }
  for (const Material& material : writing.scene.materials) {
    const Id id = writing.materials.emplace_back(write_material(out, material));
    for (size_t kind = 0; kind < kMapKinds; ++kind) {
      if (material.maps[kind] != kNoImage)
        out.connect(textures.at(material.maps[kind]), id, kMapTargets[kind]);
    }
  }
}

}  // namespace marrow::fbx
