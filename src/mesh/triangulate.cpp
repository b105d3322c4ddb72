#include "mesh/triangulate.h"

#include <array>

namespace marrow {
namespace {

// The search for ears takes quadratic time or worse. A polygon with more corners than this, or
// one that has failed this many tries for each corner, is cut as if it were convex.
constexpr size_t kMostSearchedCorners = 1024;
constexpr size_t kTriesPerCorner = 32;
// What clipping gives where the first diagonal lies inside.
constexpr std::array<uint32_t, 6> kQuad{2, 3, 0, 0, 1, 2};

}  // namespace

bool Triangulator::is_ear(uint32_t corner) const {
  const auto turn = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
    return (b - a).cross(c - b).dot(normal_);
  };
  const Vec3& a = corners_[before_[corner]];
  const Vec3& b = corners_[corner];
  const Vec3& c = corners_[after_[corner]];
  if (!(turn(a, b, c) > 0)) return false;
  for (uint32_t other = after_[after_[corner]]; other != before_[corner]; other = after_[other]) {
    const Vec3& p = corners_[other];
    // A polygon with a hole passes the ends of its bridge twice.
    if (p == a || p == b || p == c) continue;
    if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0) return false;
  }
  return true;
}

std::span<const uint32_t> Triangulator::triangles(std::span<const Vec3> corners) {
  const auto count = static_cast<uint32_t>(corners.size());
  if (count == 3) return std::span(kQuad).last(3);
  if (count == 4) {
    const Vec3 diagonal = corners[2] - corners[0];
    if ((corners[1] - corners[0]).cross(diagonal).dot(diagonal.cross(corners[3] - corners[0])) > 0)
      return kQuad;
  }
  corners_ = corners;
  triangles_.clear();
  before_.resize(count);
  after_.resize(count);
  normal_.setZero();
  for (uint32_t i = 0; i < count; ++i) {
    after_[i] = (i + 1) % count;
    before_[after_[i]] = i;
    normal_ += (corners[i] - corners[0]).cross(corners[after_[i]] - corners[0]);
  }

  size_t tries = count > kMostSearchedCorners ? 0 : count * kTriesPerCorner;
  uint32_t corner = count - 1;
  for (uint32_t left = count, failed = 0; left > 2;) {
    if (left > 3 && tries > 0 && failed < left && !is_ear(corner)) {
      --tries;
      ++failed;
      corner = after_[corner];
      continue;
    }
    const uint32_t before = before_[corner];
    const uint32_t after = after_[corner];
    for (const uint32_t index : {before, corner, after}) triangles_.push_back(index);
    after_[before] = after;
    before_[after] = before;
    // Passing one corner by avoids a fan of slivers.
    corner = after_[after];
    failed = 0;
    --left;
  }
  return triangles_;
}

}  // namespace marrow
