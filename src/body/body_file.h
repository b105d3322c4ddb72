#pragma once

#include "body/directions.h"
#include "body/ranged_archive.h"
#include "model/body_skeletons.h"
#include "model/skinned_mesh.h"

namespace marrow {

/// What a body model's files hold. Parts that its family lacks are empty.
struct BodyFile {
  struct RegressorTerm {
    uint32_t joint;
    uint32_t vertex;
    double weight;
  };

  BodySkeleton family = BodySkeleton::kSmplx;
  Skeleton skeleton;
  SkinnedMesh mesh;

  Directions shape;
  Directions expression;
  Directions body_correctives;  // nine for each of joints 1 to 21
  Directions hand_correctives;  // the same for the rest, the face included
  std::vector<RegressorTerm> regressor;

  std::vector<Affine> bind_inverses;  // SOMA's

  [[nodiscard]] bool is_soma() const { return family == BodySkeleton::kSoma77; }
};

/// Reads an npz of SMPL-X, SMPL-H, SMPL or SOMA's skin. What is unsound fails with `bad-body`.
BodyFile read_body_file(RangedFile file);

/// The parts of read_body_file.
BodyFile read_smpl(const RangedArchive& archive);
BodyFile read_soma(const RangedArchive& archive);
std::vector<float> read_vertices(const Members& members, std::string_view name);
std::vector<uint32_t> read_indices(const Members& members, std::string_view name,
                                   const Shape& shape, size_t bound);
std::vector<float> read_weights(const Members& members, std::string_view name, const Shape& shape);

}  // namespace marrow
