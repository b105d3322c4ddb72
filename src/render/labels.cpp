#include "render/labels.h"

#include <algorithm>
#include <array>

namespace marrow::render {
namespace {

// Diagonals, in legs. A cuff that follows the hand is smaller than the first.
constexpr double kSmallestSkin = 0.15;
constexpr double kLargestHand = 0.8;

double span_of(const Box3& box) { return box.isEmpty() ? 0 : box.diagonal().norm(); }

}  // namespace

std::vector<uint8_t> label_vertices(const Character& character,
                                    std::span<const uint8_t> bone_labels, const PropRule& props) {
  const std::vector<uint32_t> bones = heaviest_bones(character.mesh);
  std::vector<uint8_t> labels(bones.size());
  for (size_t v = 0; v < labels.size(); ++v)
    labels[v] = bones[v] < bone_labels.size() ? bone_labels[bones[v]] : 1;

  std::array<Box3, 256> skins;
  std::vector<std::pair<const MeshPart*, Box3>> riders;
  for (const MeshPart& part : character.parts) {
    if (part.vertex_count == 0) continue;
    const auto own = std::span(bones).subspan(part.first_vertex, part.vertex_count);
    const bool rides = std::ranges::count(own, own[0]) == std::ssize(own);
    if (rides) riders.emplace_back(&part, Box3());
    for (size_t v = part.first_vertex; v < part.first_vertex + part.vertex_count; ++v)
      (rides ? riders.back().second : skins[labels[v]])
          .extend(load_vec3(&character.mesh.positions[v * 3]));
  }
  for (const auto& [part, box] : riders) {
    const uint8_t label = labels[part->first_vertex];
    const Carries kind = label < props.by_label.size() ? props.by_label[label] : Carries::kItself;
    const bool has_skin = span_of(skins[label]) > kSmallestSkin * props.leg_metres;
    const bool is_long = kind == Carries::kHeld && span_of(box) > kLargestHand * props.leg_metres;
    if (kind != Carries::kItself && (has_skin || is_long))
      std::fill_n(&labels[part->first_vertex], part->vertex_count, props.label);
  }
  return labels;
}

}  // namespace marrow::render
