#include "model/cskel27.h"

namespace marrow::cskel27 {
namespace {

constexpr std::array<std::array<double, 3>, kJointCount> kNeutralMetres{{
    {0, 0, 0},
    {0, 0.0709891, -0.0473261},
    {0, 0.1642033, -0.0637623},
    {0, 0.2584953, -0.0720118},
    {0, 0.3531475, -0.0720119},
    {0, 0.6016096, -0.0365176},
    {0, 0.7297793, -0.0139179},
    {-0.0319949, 0.5259196, -0.0186873},
    {-0.1909029, 0.5259195, -0.0186873},
    {-0.4863389, 0.5259194, -0.0186873},
    {-0.7189909, 0.5259193, -0.0186873},
    {-0.7886024, 0.5259193, -0.0186873},
    {-0.7468355, 0.5073563, 0.0277204},
    {0.0319949, 0.5259196, -0.0186873},
    {0.1909029, 0.5259196, -0.0186873},
    {0.4863389, 0.5259196, -0.0186873},
    {0.7189909, 0.5259196, -0.0186873},
    {0.7886024, 0.5259196, -0.0186873},
    {0.7468355, 0.5073565, 0.0277204},
    {-0.0949182, -0.0277289, 0},
    {-0.0949182, -0.4398469, 0},
    {-0.0949182, -0.8959379, 0},
    {-0.0949182, -0.9544128, 0.1606583},
    {0.0949182, -0.0277289, 0},
    {0.0949182, -0.4398469, 0},
    {0.0949182, -0.8959379, 0},
    {0.0949182, -0.9544128, 0.1606583},
}};

Skeleton build_skeleton() {
  Skeleton result;
  for (size_t j = 0; j < kJointCount; ++j) {
    result.names.emplace_back(kNames[j]);
    result.parents.push_back(kParents[j]);
    result.offsets.push_back(j == kHips ? Vec3(0, kHipsHeightMetres, 0)
                                        : Vec3(neutral(j) - neutral(kParents[j])));
  }
  return result;
}

}  // namespace

Vec3 neutral(size_t joint) { return load_vec3(kNeutralMetres[joint].data()); }

const Skeleton& skeleton() {
  static const Skeleton kSkeleton = build_skeleton();
  return kSkeleton;
}

}  // namespace marrow::cskel27
