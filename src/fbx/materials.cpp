#include "fbx/materials.h"

#include <algorithm>
#include <cmath>

#include "fbx/conventions.h"

namespace marrow::fbx {
namespace {

constexpr double kDefaultGrey = 0.8;
constexpr double kDefaultShininess = 20;

// FBX's own properties, and those of Maya's and 3ds Max's physical materials, which come after
// the last bar of a longer name.
constexpr std::array<std::pair<std::string_view, MapKind>, 20> kMapProperties{{
    {"DiffuseColor", kColourMap},      {"baseColor", kColourMap},
    {"base_color_map", kColourMap},    {"TEX_color_map", kColourMap},
    {"TransparentColor", kOpacityMap}, {"TransparencyFactor", kOpacityMap},
    {"opacity", kOpacityMap},          {"opacity_map", kOpacityMap},
    {"cutout_map", kOpacityMap},       {"EmissiveColor", kEmissionMap},
    {"EmissiveFactor", kEmissionMap},  {"emissionColor", kEmissionMap},
    {"emit_color_map", kEmissionMap},  {"TEX_emissive_map", kEmissionMap},
    {"NormalMap", kNormalMap},         {"normalCamera", kNormalMap},
    {"norm_map", kNormalMap},          {"TEX_normal_map", kNormalMap},
    {"Diffuse", kColourMap},           {"Emissive", kEmissionMap},
}};
constexpr std::array<std::string_view, 6> kColourProperties{
    "Maya|baseColor",        "Maya|base_color", "3dsMax|Parameters|base_color",
    "3dsMax|main|basecolor", "DiffuseColor",    "Diffuse"};

double share(double value) { return std::clamp(value, 0.0, 1.0); }
Vec3 shares(const Vec3& values) { return values.cwiseMax(0).cwiseMin(1); }

Vec3 colour_of(const Properties& own) {
  const auto name =
      std::ranges::find_if(kColourProperties, [&](auto each) { return own.find(each); });
  const Vec3 grey = Vec3::Constant(kDefaultGrey);
  return name == kColourProperties.end() ? grey : shares(own.vector(*name, grey));
}

/// Maya varies the colour under a factor of one, and others the factor under any colour.
double opacity_of(const Properties& own) {
  const double factor = own.number("TransparencyFactor", 0);
  const double tint = factor < 1 ? 1 : own.vector("TransparentColor", Vec3::Zero()).mean();
  return share(own.number("Opacity", 1 - factor * tint));
}

/// Of layers, the first.
const Object* texture_of(const Object& source) {
  if (source.type != "LayeredTexture") return source.type == "Texture" ? &source : nullptr;
  const std::vector<const Object*> layers = source.sources_of("Texture");
  return layers.empty() ? nullptr : layers[0];
}

UvMapping mapping_of(const Object& texture) {
  const Properties& own = texture.properties;
  return {own.string("UVSet"),
          compose({own.vector("Translation", Vec3::Zero()),
                   from_euler(own.vector("Rotation", Vec3::Zero()), kRotationOrders[0]),
                   own.vector("Scaling", Vec3::Ones())})};
}

std::string_view path_of(const Record& record) {
  const std::string_view path = record["FileName"].string();
  return path.empty() ? record["Filename"].string() : path;
}

bool has_content(const Record& video) { return !video["Content"].string().empty(); }

}  // namespace

MaterialList::MaterialList(const Document& document) : document_(document) {
  // Of several uses of one file, only one holds it, and that one need not be connected.
  for (const Object& object : document.objects()) {
    if (object.type == "Video" && has_content(*object.record) && !path_of(*object.record).empty())
      contents_.emplace(path_of(*object.record), &(*object.record)["Content"]);
  }
}

uint32_t MaterialList::index_of(const Object* material) {
  const auto [entry, is_new] = indices_.emplace(material, materials.size());
  if (!is_new) return entry->second;
  materials.push_back({.name = "Default", .colour = Vec3::Constant(kDefaultGrey)});
  mappings.emplace_back();
  if (material != nullptr) add(*material);
  return entry->second;
}

void MaterialList::add(const Object& source) {
  const Properties& own = source.properties;
  Material& material = materials.back();
  MapKind deciding = kMapKinds;
  for (const auto& [object, property] : source.sources) {
    const std::string_view name = property.substr(property.rfind('|') + 1);
    const auto known =
        std::ranges::find_if(kMapProperties, [&](auto each) { return each.first == name; });
    const Object* texture = texture_of(*object);
    if (texture == nullptr || known == kMapProperties.end()) continue;
    const MapKind kind = known->second;
    if (material.maps[kind] != kNoImage) continue;
    material.maps[kind] = image_of(*texture);
    if (material.maps[kind] == kNoImage || kind > deciding) continue;
    deciding = kind;
    mappings.back() = mapping_of(*texture);
  }
  const double shininess =
      own.number("Shininess", own.number("ShininessExponent", kDefaultShininess));
  const std::string_view creator = document_.creator();
  material.name = document_.text(source.name);
  material.colour = colour_of(own);
  material.opacity = opacity_of(own);
  material.emission =
      shares(own.vector("EmissiveColor", Vec3::Zero()) * own.number("EmissiveFactor", 1));
  material.roughness = share(1 - std::sqrt(std::max(shininess, 0.0)) / kRootOfFullShininess);
  // For other exporters it is the strength of a reflection, and is often left at one.
  if (creator.starts_with("Blender") || creator == kCreator)
    material.metalness = share(own.number("ReflectionFactor", 0));
}

int32_t MaterialList::image_of(const Object& texture) {
  const std::vector<const Object*> videos = texture.sources_of("Video");
  const Record& video = videos.empty() ? *texture.record : *videos[0]->record;
  const std::string_view path = path_of(path_of(video).empty() ? *texture.record : video);
  std::string_view relative = (*texture.record)["RelativeFilename"].string();
  if (relative.empty()) relative = video["RelativeFilename"].string();
  const Record* content = has_content(video) ? &video["Content"] : nullptr;
  if (const auto shared = contents_.find(path); content == nullptr && shared != contents_.end())
    content = shared->second;
  if (content == nullptr && path.empty() && relative.empty()) return kNoImage;

  const std::pair key(content != nullptr ? "" : path.empty() ? relative : path, content);
  const auto [entry, is_new] = image_indices_.emplace(key, images.size());
  if (!is_new) return entry->second;
  ImageFile& image = images.emplace_back(document_.text(relative), document_.text(path));
  if (content == nullptr) return entry->second;
  if (!document_.file().is_text) {
    image.content = content->string();
  } else {
    for (const Value& piece : content->values) image.base64.emplace_back(piece.data);
  }
  return entry->second;
}

}  // namespace marrow::fbx
