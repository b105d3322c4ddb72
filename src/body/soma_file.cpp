#include "base/error.h"
#include "base/limits.h"
#include "body/body_file.h"
#include "formats/member_reader.h"

namespace marrow {
namespace {

constexpr std::array<std::string_view, 6> kSomaMembers{"bind_vertices",      "faces",
                                                       "bind_rig_transform", "lbs_indices",
                                                       "lbs_weights",        "rig_joint_names"};

void check_joint_names(const NdArray& names, const Skeleton& skeleton) {
  if (!names.dtype.is_string() || names.shape != Shape{skeleton.size()}) {
    fail("bad-body", {"the member rig_joint_names needs ", skeleton.size(), " strings."});
  }
  for (size_t j = 0; j < skeleton.size(); ++j) {
    // The names are ASCII, so without its zeros UTF-32 reads the same.
    std::string name(as_text(names.data).substr(j * names.dtype.size, names.dtype.size));
    std::erase(name, '\0');
    if (name == skeleton.names[j]) continue;
    fail("bad-body", {"rig_joint_names[", j, "] is ", quote(name), "; SOMA has ", skeleton.names[j],
                      " there."});
  }
}

std::vector<Affine> read_bind_inverses(const MemberReader& reader, size_t joints) {
  using Rows = Eigen::Matrix<double, 3, 4, Eigen::RowMajor>;
  constexpr double kLeastDeterminant = 1e-9;
  const std::vector<double> numbers = reader.doubles("bind_rig_transform", {joints, 4, 4});
  std::vector<Affine> inverses;
  for (size_t j = 0; j < joints; ++j) {
    Affine bind;
    bind.matrix() = Rows::Map(&numbers[j * 16]);
    inverses.push_back(inverse(bind));
    if (!(std::abs(bind.linear().determinant()) > kLeastDeterminant) ||
        !(inverses.back().matrix().array().abs() <= limits::kMagnitude).all()) {
      fail("bad-body", {"bind_rig_transform[", j, "] has no inverse of usable size."});
    }
  }
  return inverses;
}

}  // namespace

BodyFile read_soma(const RangedArchive& archive) {
  constexpr size_t kAny = MemberReader::kAny;
  const Members members = archive.read(kSomaMembers);
  const MemberReader reader(members, "bad-body");
  reader.require(std::span(kSomaMembers).first(kSomaMembers.size() - 1), "a whole SOMA skin");
  BodyFile body{.family = BodySkeleton::kSoma77, .skeleton = body_skeleton(BodySkeleton::kSoma77)};
  body.bind_inverses = read_bind_inverses(reader, body.skeleton.size());
  if (reader.has("rig_joint_names"))
    check_joint_names(members.at("rig_joint_names"), body.skeleton);
  SkinnedMesh& mesh = body.mesh;
  mesh.positions = read_vertices(members, "bind_vertices");
  mesh.faces = read_indices(members, "faces", {kAny, 3}, mesh.vertex_count());
  const Shape& shape = reader.array("lbs_indices", {mesh.vertex_count(), kAny}).shape;
  mesh.influences = shape[1];
  if (mesh.influences == 0) fail("bad-body", {"the member lbs_indices has no columns."});
  mesh.skin_indices = read_indices(members, "lbs_indices", shape, body.skeleton.size());
  mesh.skin_weights = read_weights(members, "lbs_weights", shape);
  return body;
}

}  // namespace marrow
