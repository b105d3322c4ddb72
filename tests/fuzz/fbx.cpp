#include "cozyclay/loaded_fbx.h"
#include "fbx/read.h"
#include "fbx/write.h"
#include "fuzz.h"
#include "mesh/primitives.h"

namespace marrow::fuzz {
namespace {

// A few bytes can state a take that is within the limits, and slow under the sanitizers.
constexpr double kMostTakeFrames = 2000;

bool has_long_takes(const fbx::Document& document) {
  double ticks = 0;
  for (const fbx::Object& object : document.objects()) {
    for (const char* end : {"LocalStart", "LocalStop", "ReferenceStart", "ReferenceStop"})
      ticks = std::max(ticks, std::abs(object.properties.number(end, 0)));
    for (const double tick : document.unpack<double>((*object.record)["KeyTime"]))
      ticks = std::max(ticks, std::abs(tick));
  }
  return ticks / document.ticks_per_second() * document.fps() > kMostTakeFrames;
}

}  // namespace

void run_fbx(ByteView input) {
  const auto decode = [](std::string_view name) { return std::optional<std::string>(name); };
  if (has_long_takes({input, decode})) return;
  fbx::Scene scene = fbx::read_scene(input, decode);
  const Character& character = scene.character;
  require(attempt([&] { check_character(character); }), "a reader's character is sound");
  require(all_finite(character.mesh.skin_weights) && all_finite(character.mesh.uvs),
          "a mesh is finite");
  for (const uint32_t material : character.face_materials)
    require(material < scene.materials.size(), "a face's material is in the list");
  for (const fbx::Take& take : scene.takes) {
    for (const fbx::WeightTrack& track : take.morphs)
      require(track.morph < character.morphs.size(), "a track's morph is the character's");
  }
  split_primitives(character);
  as_cozyclay_loads(character, true);

  fbx::Export again{.character = character, .saved = scene.saved, .materials = scene.materials};
  again.images.resize(scene.images.size());
  again.takes = std::move(scene.takes);
  const Bytes written = fbx::write_scene(again);
  require(attempt([&] { fbx::parse(written); }), "an FBX that we write is one that we parse");
}

/// tests/fuzz/fbx-seeds.mjs writes them, since the tests build such files in JavaScript.
Seeds fbx_seeds() { return {}; }

}  // namespace marrow::fuzz
