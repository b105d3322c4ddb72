#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/geometry.h"

/// A model pack, bound to a skeleton of tracked points. A `point` is an index into `point_names`.
/// Positions are in the model's frame and units; +z is dorsal, and y = 0 the plane of symmetry.
namespace marrow::fly {

/// Shorter than this, a length counts as none.
constexpr double kTinyLength = 1e-9;

struct Hinge {
  std::string angle;
  Vec3 axis;  // of unit length
  double lower = 0;
  double upper = 0;
  double neutral = 0;
  Vec3 pivot = Vec3::Zero();  // a chain's; a leg's hinges lie at their joint
};

struct LegJoint {
  size_t point = 0;
  Quat rotation = Quat::Identity();
  Vec3 rest;  // where the mesh has it
  std::vector<Hinge> hinges;
};

struct Leg {
  std::string name;
  std::vector<LegJoint> joints;  // at least one
  std::optional<size_t> mirror;  // the leg that is its mirror image, joint for joint
};

struct Marker {
  size_t point = 0;
  Vec3 rest;
  size_t depth = 0;  // how many of the chain's hinges move it
  bool is_base = false;
  bool is_approximate = false;
};

/// A head or an abdomen: hinges that are not tracked, and markers that are.
struct Chain {
  std::string name;
  std::vector<Hinge> hinges;  // at least one
  std::vector<Marker> markers;

  [[nodiscard]] const Vec3& base() const { return hinges.front().pivot; }
};

/// A point that is fixed to the body.
struct Anchor {
  size_t point = 0;
  Vec3 rest;
};

struct Model {
  std::string name;
  std::vector<std::string> point_names;
  Vec3 rest_axis;
  std::vector<Anchor> anchors;
  std::vector<Leg> legs;
  std::vector<Chain> chains;
};

/// What carries a resting point to its posed place, for each depth from 0 to the hinges' count.
std::vector<Affine> chain_transforms(const Chain& chain, std::span<const double> angles);

/// How one animal's chain differs from the model's: grown about its base, and then moved.
struct ChainSize {
  double scale = 1;
  std::optional<Vec3> shift;

  [[nodiscard]] Affine transform(const Chain& chain) const;
};

}  // namespace marrow::fly
