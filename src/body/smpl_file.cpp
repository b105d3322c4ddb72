#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/limits.h"
#include "body/body_file.h"
#include "body/direction_reader.h"
#include "formats/member_reader.h"

namespace marrow {
namespace {

constexpr std::array<std::string_view, 5> kSmplMembers{"v_template", "f", "weights", "J_regressor",
                                                       "kintree_table"};
constexpr double kLeastTotalWeight = 1e-8;

BodySkeleton smpl_family(size_t joints) {
  using enum BodySkeleton;
  for (const BodySkeleton family : {kSmpl, kSmplh, kSmplx}) {
    if (body_skeleton(family).size() == joints) return family;
  }
  fail("bad-body", {"the member weights has ", joints,
                    " joints; SMPL-X has 55, SMPL-H has 52 and SMPL has 24."});
}

void check_tree(const MemberReader& reader, const Skeleton& skeleton) {
  // The root's parent is -1, which most files hold as unsigned.
  constexpr double kNoParentAbove = 1e9;
  const std::vector<double> table = reader.doubles("kintree_table", {2, skeleton.size()});
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const double parent = table[j] > kNoParentAbove ? kNoJoint : table[j];
    if (parent == skeleton.parents[j]) continue;
    fail("bad-body", {"the member kintree_table gives joint ", j, " (", skeleton.names[j],
                      ") the parent ", parent, "; it must be ", skeleton.parents[j], "."});
  }
}

/// Keeps each vertex's weights that are not zero, and makes them total one.
void set_influences(SkinnedMesh& mesh, std::span<const float> dense, size_t joints) {
  const auto row = [&](size_t vertex) { return dense.subspan(vertex * joints, joints); };
  mesh.influences = 1;
  for (size_t v = 0; v < mesh.vertex_count(); ++v) {
    mesh.influences = std::max<size_t>(mesh.influences, joints - std::ranges::count(row(v), 0.0F));
  }
  mesh.skin_indices.resize(mesh.vertex_count() * mesh.influences);
  mesh.skin_weights.resize(mesh.skin_indices.size());
  for (size_t v = 0; v < mesh.vertex_count(); ++v) {
    const std::span<const float> weights = row(v);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    size_t slot = v * mesh.influences;
    if (total < kLeastTotalWeight) {
      mesh.skin_weights[slot] = 1;  // on the root
      continue;
    }
    for (uint32_t j = 0; j < joints; ++j) {
      if (weights[j] == 0) continue;
      mesh.skin_indices[slot] = j;
      mesh.skin_weights[slot++] = static_cast<float>(weights[j] / total);
    }
  }
}

BodyFile read_small_members(const RangedArchive& archive) {
  constexpr size_t kAny = MemberReader::kAny;
  const Members members = archive.read(kSmplMembers);
  const MemberReader reader(members, "bad-body");
  reader.require(kSmplMembers, "a whole model of the SMPL family");
  BodyFile body;
  body.mesh.positions = read_vertices(members, "v_template");
  const size_t vertices = body.mesh.vertex_count();
  const size_t joints = reader.array("weights", {vertices, kAny}).shape[1];
  body.family = smpl_family(joints);
  body.skeleton = body_skeleton(body.family);
  check_tree(reader, body.skeleton);
  body.mesh.faces = read_indices(members, "f", {kAny, 3}, vertices);
  set_influences(body.mesh, read_weights(members, "weights", {vertices, joints}), joints);
  const std::vector<double> regressor = reader.doubles("J_regressor", {joints, vertices});
  for (uint32_t i = 0; i < regressor.size(); ++i) {
    if (regressor[i] == 0) continue;
    if (std::abs(regressor[i]) > limits::kMagnitude) {
      fail("bad-body", {"J_regressor[", i / vertices, "] is too large."});
    }
    body.regressor.push_back(
        {static_cast<uint32_t>(i / vertices), static_cast<uint32_t>(i % vertices), regressor[i]});
  }
  return body;
}

/// SMPL-X's expressions follow its shapes: 100 after 300 or, in its first release, 10 after 10.
size_t shape_count(BodySkeleton family, size_t directions) {
  check_limit(directions, limits::kShapeDirections, "the number of directions");
  if (family != BodySkeleton::kSmplx) return directions;
  return directions == 20 ? 10 : std::min<size_t>(directions, 300);
}

}  // namespace

BodyFile read_smpl(const RangedArchive& archive) {
  BodyFile body = read_small_members(archive);
  const size_t vertices = body.mesh.vertex_count();
  std::tie(body.shape, body.expression) =
      read_directions(archive, "shapedirs", vertices,
                      [&](size_t count) { return shape_count(body.family, count); });
  const size_t needed = (body.skeleton.size() - 1) * 9;
  std::tie(body.body_correctives, body.hand_correctives) =
      read_directions(archive, "posedirs", vertices, [&](size_t count) {
        if (count == needed) return (kSmplBodyJoints - 1) * 9;
        fail("bad-body", {"it has ", count, " directions; ", body.skeleton.size(), " joints need ",
                          needed, "."});
      });
  body.body_correctives.quantise();
  body.hand_correctives.quantise();
  return body;
}

}  // namespace marrow
