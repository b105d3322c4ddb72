#include "import/texture.h"

#include "arrays.h"

namespace marrow::js {
namespace {

Value as_png(Value colour, Value opacity) {
  return new_array(texture_as_png(InputFile(colour).bytes(), InputFile(opacity).bytes()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(texture) { expose<as_png>("textureAsPng"); }

}  // namespace marrow::js
