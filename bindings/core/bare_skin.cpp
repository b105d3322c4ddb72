#include "skin_resource.h"
#include "values.h"

namespace marrow::js {
namespace {

class BareSkin : public FixedSkinResource {
 public:
  explicit BareSkin(Skin prepared)
      : FixedSkinResource(prepared.bone_count()), skin_(std::move(prepared)) {}

  Skin& skin() override { return skin_; }
  Palette palette() override { return matrices; }

 private:
  Skin skin_;
};

Address create_skin(Value mesh, size_t bone_count) {
  return adopt(std::make_unique<BareSkin>(Skin(read_mesh(mesh), bone_count)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(bare_skin) { expose<create_skin>("createSkin"); }

}  // namespace marrow::js
