#include "mesh/animated_mesh.h"

#include "values.h"

namespace marrow::js {
namespace {

// A ray's origin and direction going in; a box's corners and a radius coming out.
constexpr size_t kQueryNumbers = 7;

struct SurfaceResource : Resource {
  SurfaceResource(const SkinnedMesh& mesh, size_t bone_count, std::vector<MorphTarget> targets)
      : surface(mesh, bone_count, std::move(targets)),
        numbers(kQueryNumbers + surface.state_size()) {}

  AnimatedMesh& moved_surface() {
    surface.move_to(std::span(numbers).subspan(kQueryNumbers));
    return surface;
  }

  AnimatedMesh surface;
  std::vector<double> numbers;  // the query, then the surface's state
};

Address create_surface(Value mesh_value, size_t bone_count, Value morphs, bool relative) {
  const SkinnedMesh mesh = read_mesh(mesh_value);
  const std::span<const float> base =
      std::span(mesh.positions).first(relative ? 0 : mesh.positions.size());
  std::vector<MorphTarget> targets(length_of(morphs));
  for (size_t i = 0; i < targets.size(); ++i) {
    targets[i] = MorphTarget::from_dense(read_array<float>(morphs.at(i)), base);
  }
  return adopt(std::make_unique<SurfaceResource>(mesh, bone_count, std::move(targets)));
}

Value surface_numbers(Address address) {
  return view(std::span(resource_at<SurfaceResource>(address).numbers));
}

void measure_surface(Address address) {
  auto& resource = resource_at<SurfaceResource>(address);
  const auto& [box, radius] = resource.moved_surface().bounds();
  store_vec3(to_vec3(box.min), &resource.numbers[0]);
  store_vec3(to_vec3(box.max), &resource.numbers[3]);
  resource.numbers[6] = radius;
}

Value cast_ray(Address address) {
  auto& resource = resource_at<SurfaceResource>(address);
  const double* ray = resource.numbers.data();
  return new_array(resource.moved_surface().cast(load_vec3(ray), load_vec3(ray + 3)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(surface) {
  expose<create_surface>("createSurface");
  expose<surface_numbers>("surfaceNumbers");
  expose<measure_surface>("measureSurface");
  expose<cast_ray>("castRay");
}

}  // namespace marrow::js
