#include "arrays.h"
#include "formats/deflate.h"
#include "formats/npz.h"

namespace marrow::js {
namespace {

Value compress_npz(Value bytes) {
  return new_array(recompress(InputFile(bytes).bytes(), deflate_raw));
}

Value unzip(Value bytes) {
  const InputFile file(bytes);
  const Value members = new_list();
  for (const ZipEntry& entry : list_zip(file.bytes())) {
    if (entry.name.ends_with('/')) continue;
    members.push(new_object(
        {{"path", new_string(entry.name)}, {"bytes", new_array(extract(file.bytes(), entry))}}));
  }
  return members;
}

}  // namespace

EMSCRIPTEN_BINDINGS(formats) {
  expose<compress_npz>("compressNpz");
  expose<unzip>("unzip");
}

}  // namespace marrow::js
