#include "core/skin_resource.h"
#include "mesh/morphs.h"
#include "values.h"

namespace marrow::js {
namespace {

class MorphedSkin : public SkinResource {
 public:
  MorphedSkin(const Character& character, std::vector<MorphTarget> targets)
      : SkinResource(character.bones.size()),
        weights(targets.size()),
        skin_(character.mesh, matrices.size(),
              morph_classes(targets, character.mesh.vertex_count()), false),
        morphs_(std::move(targets), skin_) {}

  Skin& skin() override { return skin_; }
  Palette palette() override {
    morphs_.apply(weights, skin_);
    return matrices;
  }

  std::vector<float> weights;

 private:
  Skin skin_;
  Morphs morphs_;
};

Address create_morphed_skin(Value value) {
  const Character character = read_character(value);
  check_character(character);
  return adopt(std::make_unique<MorphedSkin>(character, morph_targets(character)));
}

Value weights_view(Address address) {
  return view(std::span(resource_at<MorphedSkin>(address).weights));
}

}  // namespace

EMSCRIPTEN_BINDINGS(morphed_skin) {
  expose<create_morphed_skin>("createMorphedSkin");
  expose<weights_view>("morphWeightsView");
}

}  // namespace marrow::js
