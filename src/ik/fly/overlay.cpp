#include "ik/fly/overlay.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/limits.h"
#include "base/rotation.h"

namespace marrow::fly {

Overlay::Overlay(MeshArchive mesh, std::vector<Chain> chains)
    : mesh_(std::move(mesh)), chains_(std::move(chains)), bone_tips_(bone_tips(mesh_)) {
  for (const Slot& slot : mesh_.slots) {
    if (slot.chain < 0 || slot.chain >= std::ssize(chains_)) continue;
    const Chain& chain = chains_[slot.chain];
    if (slot.depth <= std::ssize(chain.hinges)) continue;
    fail("bad-pack", {"slot_depth has ", slot.depth, " for the chain ", quote(chain.name),
                      ", which has only ", chain.hinges.size(), " joints."});
  }
  find_normals();
  colour_vertices();
  mesh_.vertices.push_back(0);
  rest_normals_.push_back(0);
  positions_ = mesh_.vertices;
  normals_ = rest_normals_;
  drawn_faces_ = mesh_.faces;
}

void Overlay::find_normals() {
  std::vector<Vec3> sums(mesh_.vertex_slots.size(), Vec3::Zero());
  for (size_t f = 0; f < mesh_.faces.size(); f += 3) {
    const auto corner = [&](size_t c) {
      return load_vec3(&mesh_.vertices[size_t{3} * mesh_.faces[f + c]]);
    };
    const Vec3 area = cross(corner(1) - corner(0), corner(2) - corner(0));
    for (size_t c = 0; c < 3; ++c) sums[mesh_.faces[f + c]] += area;
  }
  rest_normals_.resize(mesh_.vertices.size());
  for (size_t v = 0; v < sums.size(); ++v) {
    store_vec3(sums[v].isZero(0) ? Vec3::UnitZ() : unit(sums[v]), &rest_normals_[v * 3]);
  }
}

void Overlay::colour_vertices() {
  using Colour = std::array<uint8_t, 3>;
  std::vector<std::optional<Colour>> colours(mesh_.vertex_slots.size());
  std::map<std::pair<uint32_t, Colour>, uint32_t> doubles;
  for (size_t corner = 0; corner < mesh_.faces.size(); ++corner) {
    uint32_t& vertex = mesh_.faces[corner];
    Colour colour;
    std::copy_n(&mesh_.face_colours[corner - corner % 3], 3, colour.begin());
    if (!colours[vertex]) colours[vertex] = colour;
    if (colours[vertex] == colour) continue;
    const auto [entry, is_new] = doubles.try_emplace({vertex, colour}, colours.size());
    if (is_new) {
      check_limit(colours.size() + 1, limits::kVertices, "the count of vertices");
      colours.emplace_back(colour);
      mesh_.vertex_slots.push_back(mesh_.vertex_slots[vertex]);
      mesh_.vertex_parts.push_back(mesh_.vertex_parts[vertex]);
      for (size_t i = size_t{3} * vertex; i < size_t{3} * vertex + 3; ++i) {
        mesh_.vertices.push_back(mesh_.vertices[i]);
        rest_normals_.push_back(rest_normals_[i]);
      }
    }
    vertex = entry->second;
  }
  for (const std::optional<Colour>& colour : colours) {
    for (const uint8_t level : colour.value_or(Colour{})) colours_.push_back(level);
  }
}

void Overlay::hide(std::span<const int32_t> parts) {
  hidden_parts_.assign(parts.begin(), parts.end());
  std::ranges::sort(hidden_parts_);
  placed_slots_.clear();
}

void Overlay::choose_faces() {
  drawn_vertices_.assign(mesh_.vertex_slots.size(), 0);
  drawn_faces_.clear();
  const auto is_placed = [&](uint32_t v) -> bool { return placed_slots_[mesh_.vertex_slots[v]]; };
  for (size_t f = 0; f < mesh_.faces.size(); f += 3) {
    const std::span<const uint32_t> face = std::span(mesh_.faces).subspan(f, 3);
    if (!std::ranges::all_of(face, is_placed) ||
        std::ranges::binary_search(hidden_parts_, mesh_.vertex_parts[face[0]])) {
      continue;
    }
    for (const uint32_t vertex : face) {
      drawn_faces_.push_back(vertex);
      drawn_vertices_[vertex] = 1;
    }
  }
}

bool Overlay::pose(const OverlayPose& pose, bool with_normals) {
  const std::vector<Affine> slots = pose_slots(mesh_, bone_tips_, chains_, pose);
  std::vector<simd::Matrix> moves(slots.size());
  std::vector<simd::Matrix> turns(slots.size(), to_simd(Affine::Identity()));
  std::vector<bool> placed(slots.size());
  for (size_t s = 0; s < slots.size(); ++s) {
    const double scale = slots[s].linear().col(0).norm();
    placed[s] = (slots[s].matrix().array().abs() <= limits::kMagnitude).all() && scale > 0;
    if (!placed[s]) continue;
    moves[s] = to_simd(slots[s]);
    turns[s] = to_simd(Affine(slots[s].matrix() / scale));
  }
  const bool changed = placed != placed_slots_;
  if (changed) {
    placed_slots_ = std::move(placed);
    choose_faces();
  }
  const auto posed = [&](size_t v) {
    return moves[mesh_.vertex_slots[v]].point(simd::load(&mesh_.vertices[v * 3]));
  };
  const simd::F32x4 parked = drawn_faces_.empty() ? simd::splat(0) : posed(drawn_faces_.front());
  const size_t count = drawn_vertices_.size();
  simd::F32x4 least = parked;
  simd::F32x4 greatest = parked;
  for (size_t v = 0; v < count; ++v) {
    const simd::F32x4 position = drawn_vertices_[v] != 0 ? posed(v) : parked;
    simd::store(&positions_[v * 3], position);
    least = simd::min(least, position);
    greatest = simd::max(greatest, position);
  }
  bounds_ = {to_vec3(least), to_vec3(greatest)};
  for (size_t v = 0; with_normals && v < count; ++v) {
    const simd::F32x4 normal = simd::load(&rest_normals_[v * 3]);
    simd::store(&normals_[v * 3], turns[mesh_.vertex_slots[v]].direction(normal));
  }
  return changed;
}

}  // namespace marrow::fly
