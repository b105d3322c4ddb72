#include "render/surface.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/limits.h"

namespace marrow::render {
namespace {

float diagonal_of(std::span<const float> positions) {
  Box box;
  for (size_t i = 0; i < positions.size(); i += 3) {
    const Vec3 point = load_vec3(&positions[i]);
    if (point.allFinite()) box.extend(point);
  }
  return box.isEmpty() ? 0 : static_cast<float>(box.diagonal().norm());
}

/// One vertex for each of the skin's points.
SkinnedMesh points_of(const SkinnedMesh& mesh, const Skin& skin) {
  const auto pick = [&]<class T>(const std::vector<T>& from, size_t width) {
    std::vector<T> picked(from.empty() ? 0 : skin.point_count() * width);
    for (size_t i = 0; i < picked.size(); ++i) {
      picked[i] = from[skin.first_vertex(i / width) * width + i % width];
    }
    return picked;
  };
  return {.positions = pick(mesh.positions, 3),
          .normals = pick(mesh.normals, 3),
          .influences = mesh.influences,
          .skin_indices = pick(mesh.skin_indices, mesh.influences),
          .skin_weights = pick(mesh.skin_weights, mesh.influences)};
}

}  // namespace

Surface::Surface(std::span<const float> positions, std::span<const float> normals,
                 std::vector<uint32_t> faces)
    : vertex_faces_(std::move(faces)), rest_size_(diagonal_of(positions)) {
  const size_t count = positions.size() / 3;
  check_limit(count, limits::kVertices, "the vertex count");
  check_limit(vertex_faces_.size() / 3.0, limits::kFaces, "the face count");
  for (size_t i = 0; i < vertex_faces_.size(); ++i) {
    if (vertex_faces_[i] < count) continue;
    fail("bad-argument",
         {"face ", i / 3, " uses vertex ", vertex_faces_[i], ", but there are ", count, "."});
  }
  point_faces_ = vertex_faces_;
  point_of_vertex_.resize(count);
  std::iota(point_of_vertex_.begin(), point_of_vertex_.end(), 0);
  allocate(count);
  set_vertices(positions, normals);
}

Surface::Surface(const Character& character) : vertex_faces_(character.mesh.faces) {
  check_character(character);
  const SkinnedMesh& mesh = character.mesh;
  std::vector<MorphTarget> targets = morph_targets(character);
  const auto classes = [&](size_t count) {
    return targets.empty() ? std::vector<uint32_t>() : morph_classes(targets, count);
  };
  const Skin whole(mesh, character.bones.size(), classes(mesh.vertex_count()), false);
  for (MorphTarget& target : targets) {
    std::erase_if(target.moves, [&](const MorphTarget::Move& move) {
      return whole.first_vertex(whole.point_of(move.index)) != move.index;
    });
    for (MorphTarget::Move& move : target.moves) move.index = whole.point_of(move.index);
  }
  skin_.emplace(points_of(mesh, whole), character.bones.size(), classes(whole.point_count()));
  morphs_.emplace(std::move(targets), *skin_);
  std::vector<float> weights;
  weights.reserve(character.morphs.size());
  for (const BlendShape& shape : character.morphs)
    weights.push_back(static_cast<float>(shape.rest_weight));
  set_morphs(weights);
  for (size_t v = 0; v < mesh.vertex_count(); ++v) point_of_vertex_.push_back(whole.point_of(v));
  for (const uint32_t vertex : mesh.faces) point_faces_.push_back(whole.point_of(vertex));
  rest_size_ = diagonal_of(mesh.positions);
  allocate(whole.point_count());
  const std::vector<Affine> rest = character.bones.rest_worlds(character.root_scale);
  for (size_t b = 0; b < rest.size(); ++b) {
    bind_inverses_.push_back(to_simd(character.bind_inverses[b]));
    palette_.push_back(to_simd(rest[b] * character.bind_inverses[b]));
  }
}

void Surface::allocate(size_t points) {
  positions_.resize(points * 3 + 1);
  normals_.resize(points * 3 + 1);
}

void Surface::set_vertices(std::span<const float> positions, std::span<const float> normals) {
  std::ranges::copy(positions, positions_.begin());
  std::ranges::copy(normals, normals_.begin());
  has_positions_ = true;
  has_normals_ = !normals.empty();
  ++moves_;
}

void Surface::set_bones(std::span<const simd::Matrix> bones) {
  for (size_t b = 0; b < palette_.size(); ++b) palette_[b] = bones[b] * bind_inverses_[b];
  has_positions_ = has_normals_ = false;
  ++moves_;
}

void Surface::set_morphs(std::span<const float> weights) {
  if (weights.empty()) return;
  morphs_->apply(weights, *skin_);
  has_positions_ = has_normals_ = false;
  ++moves_;
}

void Surface::mark_next() {
  update(false);
  next_positions_ = positions_;
}

void Surface::update(bool with_normals) {
  const bool needs_normals = with_normals && !has_normals_;
  const bool skins_normals = needs_normals && skin_ && skin_->has_normals();
  if (!has_positions_ || skins_normals) {
    skin_->pose(palette_, skins_normals);
    skin_->write_positions(0, std::span(positions_).first(point_count() * 3));
    has_positions_ = true;
  }
  if (skins_normals) skin_->write_normals(0, std::span(normals_).first(point_count() * 3));
  if (needs_normals && !skins_normals) make_normals();
  has_normals_ = has_normals_ || with_normals;
}

void Surface::make_normals() {
  constexpr I32x4 kXyz{-1, -1, -1, 0};
  std::ranges::fill(normals_, 0);
  for (size_t i = 0; i < point_faces_.size(); i += 3) {
    const auto points = std::span(point_faces_).subspan(i, 3);
    const F32x4 a = position(points[0]);
    const F32x4 by_area = cross3(position(points[1]) - a, position(points[2]) - a);
    if (!is_finite3(by_area)) continue;
    for (const size_t point : points) {
      simd::store(&normals_[point * 3], normal(point) + (kXyz ? by_area : splat(0)));
    }
  }
  for (size_t point = 0; point < point_count(); ++point) {
    simd::store(&normals_[point * 3], kXyz ? unit3(normal(point)) : normal(point));
  }
}

void Surface::add_to(SupportFinder& finder) {
  if (skin_) {
    finder.add(*skin_, palette_);
    return;
  }
  for (size_t point = 0; point < point_count(); ++point) finder.add(to_vec3(position(point)));
}

BoxContact Surface::contact(const Box& box) {
  update(false);
  std::vector<double> distances(point_count());
  for (size_t p = 0; p < distances.size(); ++p) {
    distances[p] = signed_distance(box, to_vec3(position(p)));
  }
  BoxContact contact;
  uint32_t vertex = 0;
  for (const uint32_t point : point_of_vertex_) contact.add(distances[point], vertex++);
  return contact;
}

std::vector<float> Surface::vertices() {
  update(false);
  std::vector<float> out(vertex_count() * 3 + 1);
  for (size_t v = 0; v < vertex_count(); ++v) {
    simd::store(&out[v * 3], position(point_of_vertex_[v]));
  }
  out.pop_back();
  return out;
}

}  // namespace marrow::render
