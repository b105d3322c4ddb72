#include "formats/image.h"

#include <cstdlib>
#include <memory>
#include <new>

namespace {

// stb_image fails alike on damage and on want of memory.
bool stb_lacked_memory = false;

void* noting_lack(void* block) {
  stb_lacked_memory = stb_lacked_memory || block == nullptr;
  return block;
}

}  // namespace

#define STB_IMAGE_IMPLEMENTATION
#define STBI_MALLOC(size) noting_lack(std::malloc(size))
#define STBI_REALLOC(block, size) noting_lack(std::realloc(block, size))
#define STBI_FREE(block) std::free(block)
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
  stb_lacked_memory = false;
  const auto refuse = [](const char* cause) {
    if (stb_lacked_memory) throw std::bad_alloc();
    fail("bad-image", {cause});
  };
  if (stbi_info_from_memory(file.data(), size, &width, &height, nullptr) == 0)
    refuse("it is not a PNG, JPEG, TGA or BMP image.");
  // A BMP whose rows run from the top has a negative height.
  check_image_size(width, std::abs(static_cast<double>(height)));
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(file.data(), size, &width, &height, nullptr, kChannels),
      stbi_image_free);
  if (!pixels || width == 0 || height == 0) refuse("the image is damaged.");
  const ImageShape shape{static_cast<size_t>(width), static_cast<size_t>(height), kChannels};
  return {shape, {pixels.get(), pixels.get() + shape.row_bytes() * shape.height}};
}

}  // namespace marrow
