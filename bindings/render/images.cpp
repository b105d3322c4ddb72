#include <cmath>

#include "formats/png.h"
#include "render/overlay.h"
#include "render/render_values.h"

namespace marrow::js {
namespace {

ImageShape read_shape(Value image) {
  check_image_size(number(image, "width"), number(image, "height"));
  return {count(image, "width"), count(image, "height"), count(image, "channels")};
}

Value png_of_bytes(Value image) {
  const ImageShape shape = read_shape(image);
  return new_array(encode_png(shape, InputFile(image["data"]).bytes()));
}

/// In thousandths, as depth cameras store it. What does not fit 16 bits becomes zero.
Value png_of_depth(Value image) {
  ImageShape shape = read_shape(image);
  shape.channel_bytes = 2;
  const std::vector<float> depths = read_array<float>(image["data"]);
  std::vector<uint16_t> steps(depths.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    const float step = std::nearbyint(depths[i] * 1000);
    steps[i] = step > 0 && step <= UINT16_MAX ? static_cast<uint16_t>(step) : 0;
  }
  return new_array(encode_png(shape, as_byte_view(std::span(steps))));
}

/// As RGB, at its own size or else covering the one given.
Value decoded_image(Value file, Value size) {
  Image image = decode_image(InputFile(file).bytes());
  ImageShape shape = image.shape;
  if (!size.is_undefined()) shape = read_shape(size);
  const Bytes pixels =
      render::Texture(std::move(image))
          .covering(static_cast<int32_t>(shape.width), static_cast<int32_t>(shape.height));
  return new_object({{"width", shape.width},
                     {"height", shape.height},
                     {"channels", 3},
                     {"data", new_array(pixels)}});
}

void overlay_points(Value image, Value points, Value parents, Value colours, double radius) {
  const ImageShape shape = read_shape(image);
  std::vector<uint8_t> pixels = read_array<uint8_t>(image["data"]);
  render::draw_points(shape, pixels, read_array<Vec3>(points), read_array<int32_t>(parents),
                      read_array<render::Rgb>(colours), radius);
  copy_into(image["data"], view(std::span(pixels)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(images) {
  expose<check_image_size>("checkImageSize");
  expose<png_of_bytes>("pngOfBytes");
  expose<png_of_depth>("pngOfDepth");
  expose<decoded_image>("decodeImage");
  expose<overlay_points>("drawPoints");
}

}  // namespace marrow::js
