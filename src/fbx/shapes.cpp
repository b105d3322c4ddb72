#include "fbx/shapes.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "fbx/conventions.h"

namespace marrow::fbx {
namespace {

constexpr double kLeastStop = 1e-6;

struct Offset {
  uint32_t point;
  Vec3 value;
};

struct Shape {
  double stop;
  std::vector<Offset> offsets;
};

/// By their stops, the last first. Of two at one stop, one is kept.
std::vector<Shape> shapes_of(const Document& document, const Object& channel) {
  const std::vector<const Object*> sources = channel.sources_of("Geometry", "Shape");
  check_limit(sources.size(), limits::kInBetweens, "the number of a blend shape's in-betweens");
  const auto percents = document.unpack<double>((*channel.record)["FullWeights"]);
  std::vector<Shape> shapes;
  for (size_t s = 0; s < sources.size(); ++s) {
    const auto points = document.unpack<int32_t>((*sources[s]->record)["Indexes"]);
    const auto values = document.unpack<float>((*sources[s]->record)["Vertices"]);
    if (values.size() != points.size() * 3) {
      malformed({"the shape ", quote(sources[s]->name), " has ", values.size(), " numbers for ",
                 points.size(), " vertices."});
    }
    // Blender puts a share for each vertex there instead.
    const bool has_shares =
        document.creator().starts_with("Blender") && percents.size() == points.size();
    const bool has_stops = !has_shares && percents.size() == sources.size();
    Shape shape{has_stops ? percents[s] / kPercent : (s + 1.0) / sources.size()};
    const auto place =
        std::ranges::find_if(shapes, [&](const Shape& other) { return other.stop <= shape.stop; });
    if (!(std::abs(shape.stop) > kLeastStop && std::abs(shape.stop) < limits::kMagnitude) ||
        (place != shapes.end() && place->stop == shape.stop)) {
      continue;
    }
    for (size_t i = 0; i < points.size(); ++i) {
      const double share = has_shares ? percents[i] / kPercent : 1;
      shape.offsets.push_back(
          {static_cast<uint32_t>(points[i]), load_vec3(&values[i * 3]) * share});
    }
    shapes.insert(place, std::move(shape));
  }
  return shapes;
}

/// Offsets of one control point add up, and go to each of its vertices.
void spread_offsets(std::vector<Offset> offsets, std::span<const uint32_t> first_vertices,
                    BlendShape& morph) {
  std::ranges::sort(offsets, {}, &Offset::point);
  for (size_t i = 0; i < offsets.size() && offsets[i].point < first_vertices.size() - 1;) {
    const uint32_t point = offsets[i].point;
    Vec3 sum = Vec3::Zero();
    for (; i < offsets.size() && offsets[i].point == point; ++i) sum += offsets[i].value;
    if (sum.isZero(0)) continue;
    for (uint32_t vertex = first_vertices[point]; vertex < first_vertices[point + 1]; ++vertex) {
      morph.vertices.push_back(vertex);
      for (const double value : sum) morph.offsets.push_back(static_cast<float>(value));
    }
  }
}

}  // namespace

double ShapeChannel::weight_of(size_t shape, double percent) const {
  const double weight = percent / kPercent;
  if (shape == 0) return weight;
  // One at its own stop and zero at the next on either side. Past the outermost it runs on.
  std::vector<double> knots = stops;
  knots.push_back(0);
  std::ranges::sort(knots);
  const auto upper = std::upper_bound(knots.begin() + 1, knots.end() - 1, weight);
  const double share = (weight - upper[-1]) / (upper[0] - upper[-1]);
  return stops[shape] == upper[0] ? share : stops[shape] == upper[-1] ? 1 - share : 0;
}

std::vector<ShapeChannel> read_shapes(const Document& document, const Object& geometry,
                                      std::span<const uint32_t> first_vertices,
                                      std::vector<BlendShape>& morphs) {
  std::vector<ShapeChannel> channels;
  for (const Object* deformer : geometry.sources_of("Deformer", "BlendShape")) {
    for (const Object* object : deformer->sources_of("Deformer", "BlendShapeChannel")) {
      const std::vector<Shape> shapes = shapes_of(document, *object);
      if (shapes.empty()) continue;
      const double percent = (*object->record)["DeformPercent"].number(0);
      ShapeChannel& channel = channels.emplace_back(
          object, object->properties.number("DeformPercent", std::isfinite(percent) ? percent : 0),
          morphs.size());
      for (const Shape& shape : shapes) channel.stops.push_back(shape.stop);
      const std::string name = document.name_of(*object);
      for (size_t s = 0; s < shapes.size(); ++s) {
        std::vector<Offset> offsets = s == 0 ? std::vector<Offset>() : shapes[s].offsets;
        const double factor = (s == 0 ? 1 : -shapes[s].stop) / shapes[0].stop;
        for (const Offset& full : shapes[0].offsets)
          offsets.push_back({full.point, full.value * factor});
        BlendShape& morph =
            morphs.emplace_back(0, s == 0 ? name : join({name, " at ", shapes[s].stop * kPercent}),
                                channel.weight_of(s, channel.saved_percent));
        check_limit(morphs.size(), limits::kMorphs, "a mesh's morph count");
        spread_offsets(std::move(offsets), first_vertices, morph);
        document.spend(static_cast<double>(morph.offsets.size()) * sizeof(float));
      }
    }
  }
  return channels;
}

}  // namespace marrow::fbx
