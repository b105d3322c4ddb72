#include <algorithm>
#include <limits>
#include <numeric>

#include "base/geometry.h"
#include "base/limits.h"
#include "base/statistics.h"
#include "mesh/skin.h"
#include "mesh/weld.h"

namespace marrow {
namespace {

// Small enough for tight bounds, large enough that bounding costs far less than skinning.
constexpr size_t kMaxPatchPoints = 128;

}  // namespace

class SkinBuilder {
 public:
  SkinBuilder(const SkinnedMesh& mesh, std::span<const uint32_t> weld_classes, Skin& skin)
      : mesh_(mesh), weld_classes_(weld_classes), skin_(skin) {}

  void build(bool small_patches) {
    const Welding welding = weld_vertices();
    std::vector<Point> points;
    points.reserve(welding.firsts.size());
    for (const uint32_t vertex : welding.firsts) points.push_back(kind_of(vertex) | vertex);
    heap_sort(points);
    for (std::span<Point> rest = points; !rest.empty();) {
      const size_t count =
          std::ranges::upper_bound(rest, rest.front() | kVertexMask) - rest.begin();
      if (small_patches) {
        add_patches(rest.first(count));
      } else {
        add_patch(rest.first(count));
      }
      rest = rest.subspan(count);
    }

    std::vector<uint32_t> point_of_group(points.size());
    for (uint32_t p = 0; p < points.size(); ++p) {
      point_of_group[welding.group_of[vertex_of(points[p])]] = p;
    }
    skin_.multiplicity_.resize(points.size());
    skin_.point_of_vertex_.reserve(welding.group_of.size());
    for (const uint32_t group : welding.group_of) {
      skin_.point_of_vertex_.push_back(point_of_group[group]);
      ++skin_.multiplicity_[point_of_group[group]];
    }
    skin_.positions_.resize(points.size());
  }

 private:
  /// Its kind, and below that its vertex. Only points of one kind share a patch.
  using Point = uint64_t;
  static constexpr int kRigidBit = 63;
  static constexpr int kCountBit = 36;
  static constexpr int kBoneBit = 24;
  static constexpr Point kVertexMask = (1 << kBoneBit) - 1;
  static_assert(limits::kVertices <= kVertexMask && limits::kJoints <= 1 << (kCountBit - kBoneBit));

  static size_t vertex_of(Point point) { return point & kVertexMask; }
  static bool is_rigid(Point point) { return point >> kRigidBit != 0; }
  static uint32_t influence_count_of(Point point) {
    return static_cast<uint32_t>((point & ~(Point{1} << kRigidBit)) >> kCountBit);
  }

  template <class Visit>
  void for_each_influence(size_t vertex, Visit visit) const {
    for (size_t i = vertex * mesh_.influences; i < (vertex + 1) * mesh_.influences; ++i) {
      if (mesh_.skin_weights[i] != 0) visit({mesh_.skin_indices[i], mesh_.skin_weights[i]});
    }
  }

  [[nodiscard]] Welding weld_vertices() const {
    return weld(mesh_.vertex_count(), 7 + 2 * mesh_.influences,
                [this](size_t vertex, std::span<uint32_t> key) {
                  std::ranges::fill(key, 0);
                  for (size_t axis = 0; axis < 3; ++axis) {
                    key[axis] = weld_word(mesh_.positions[vertex * 3 + axis]);
                    if (mesh_.normals.empty()) continue;
                    key[3 + axis] = weld_word(mesh_.normals[vertex * 3 + axis]);
                  }
                  if (!weld_classes_.empty()) key[6] = weld_classes_[vertex];
                  size_t word = 7;
                  for_each_influence(vertex, [&](Skin::Influence influence) {
                    key[word++] = influence.bone;
                    key[word++] = weld_word(influence.weight);
                  });
                });
  }

  /// Whether it is rigid, how many influences it has, and its heaviest bone.
  [[nodiscard]] Point kind_of(size_t vertex) const {
    Skin::Influence heaviest{0, 0};
    uint32_t count = 0;
    for_each_influence(vertex, [&](Skin::Influence influence) {
      if (influence.weight > heaviest.weight) heaviest = influence;
      ++count;
    });
    return Point{count == 1 && heaviest.weight == 1} << kRigidBit | Point{count} << kCountBit |
           Point{heaviest.bone} << kBoneBit;
  }

  [[nodiscard]] Eigen::AlignedBox3d box_of(std::span<const Point> points) const {
    Eigen::AlignedBox3d box;
    for (const Point point : points) {
      box.extend(load_vec3(&mesh_.positions[vertex_of(point) * 3]));
    }
    return box;
  }

  /// Halves the points along their longest side until each part is small enough.
  void add_patches(std::span<Point> points) {
    if (points.size() <= kMaxPatchPoints) {
      // In the mesh's own order, writing the vertices out reads memory nearly in sequence.
      heap_sort(points);
      add_patch(points);
      return;
    }
    size_t axis = 0;
    box_of(points).sizes().maxCoeff(&axis);
    const size_t half = points.size() / 2;
    std::ranges::nth_element(
        points, points.begin() + static_cast<std::ptrdiff_t>(half), {},
        [&](const Point point) { return mesh_.positions[vertex_of(point) * 3 + axis]; });
    add_patches(points.first(half));
    add_patches(points.subspan(half));
  }

  void add_patch(std::span<Point> points) {
    const Eigen::AlignedBox3d box = box_of(points);
    Skin::Patch patch{.centre = to_simd(box.center()),
                      .half_size = to_simd(box.sizes() / 2),
                      .first_point = static_cast<uint32_t>(skin_.point_count()),
                      .point_count = static_cast<uint32_t>(points.size()),
                      .first_influence = static_cast<uint32_t>(skin_.influences_.size()),
                      .influence_count = influence_count_of(points.front()),
                      .first_bone = static_cast<uint32_t>(skin_.patch_bones_.size()),
                      .min_total_weight = std::numeric_limits<float>::max(),
                      .rigid = is_rigid(points.front())};
    for (const Point point : points) add_point(vertex_of(point), patch);
    skin_.patches_.push_back(patch);
  }

  void add_point(size_t vertex, Skin::Patch& patch) {
    skin_.first_vertex_.push_back(static_cast<uint32_t>(vertex));
    for (size_t i = vertex * 3; i < vertex * 3 + 3; ++i) {
      skin_.rest_positions_.push_back(mesh_.positions[i]);
      if (!mesh_.normals.empty()) skin_.rest_normals_.push_back(mesh_.normals[i]);
    }
    float total = 0;
    for_each_influence(vertex, [&](Skin::Influence influence) {
      total += influence.weight;
      if (!patch.rigid) skin_.influences_.push_back(influence);
      const auto bones = std::span(skin_.patch_bones_).subspan(patch.first_bone);
      if (std::ranges::count(bones, influence.bone) > 0) return;
      skin_.patch_bones_.push_back(influence.bone);
      ++patch.bone_count;
    });
    patch.min_total_weight = std::min(patch.min_total_weight, total);
    patch.max_total_weight = std::max(patch.max_total_weight, total);
  }

  const SkinnedMesh& mesh_;
  std::span<const uint32_t> weld_classes_;
  Skin& skin_;
};

Skin::Skin(const SkinnedMesh& mesh, size_t bone_count, std::span<const uint32_t> weld_classes,
           bool small_patches)
    : bone_count_(bone_count) {
  check_mesh(mesh, bone_count);
  SkinBuilder(mesh, weld_classes, *this).build(small_patches);
}

}  // namespace marrow
