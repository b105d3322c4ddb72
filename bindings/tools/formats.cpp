#include "arrays.h"
#include "formats/deflate.h"
#include "formats/npz.h"

namespace marrow::js {
namespace {

Value compress_npz(Value bytes) {
  return new_array(recompress(InputFile(bytes).bytes(), deflate_raw));
}

}  // namespace

EMSCRIPTEN_BINDINGS(formats) { expose<compress_npz>("compressNpz"); }

}  // namespace marrow::js
