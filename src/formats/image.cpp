#include "formats/image.h"

#include <memory>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_ASSERT(holds)
#include <stb_image.h>

namespace marrow {

Image decode_image(ByteView file) {
  constexpr int kChannels = 4;
  const int size = static_cast<int>(file.size());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(file.data(), size, &width, &height, nullptr) == 0)
    fail("bad-image", {"it is not a PNG, JPEG, TGA or BMP image."});
  // A BMP whose rows run from the top has a negative height.
  check_image_size(width, std::abs(static_cast<double>(height)));
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(file.data(), size, &width, &height, nullptr, kChannels),
      stbi_image_free);
  if (!pixels || width == 0 || height == 0) fail("bad-image", {"the image is damaged."});
  const ImageShape shape{static_cast<size_t>(width), static_cast<size_t>(height), kChannels};
  return {shape, {pixels.get(), pixels.get() + shape.row_bytes() * shape.height}};
}

}  // namespace marrow
