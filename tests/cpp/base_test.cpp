#include "base/rotation.h"
#include "base/statistics.h"
#include "support.h"

namespace marrow {
namespace {

TEST(Rotation, SlerpAgreesWithEigen) {
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const Quat a = random.rotation();
    const Quat b = random.rotation();
    const double t = random.between(0, 1);
    EXPECT_LT(slerp(a, b, t).angularDistance(a.slerp(t, b)), 1e-5);
    EXPECT_LT(midpoint(a, b).angularDistance(a.slerp(0.5, b)), 1e-12);
  }
}

TEST(Rotation, BetweenHandlesOppositeDirections) {
  const Vec3 from(1, 2, 3);
  for (const Vec3& to : {Vec3(-2, -4, -6), Vec3(0, 1, 0), from}) {
    EXPECT_LT((rotation_between(from, to) * from.normalized() - to.normalized()).norm(), 1e-12);
  }
}

TEST(Rotation, WrapsToAHalfOpenTurn) {
  EXPECT_EQ(wrap_degrees(180), -180);
  EXPECT_EQ(wrap_degrees(-190), 170);
  EXPECT_EQ(wrap_degrees(725), 5);
}

TEST(Geometry, DecomposeInvertsComposeWithAMirror) {
  Random random(2);
  const Affine matrix = compose({random.vector(), random.rotation(), Vec3(2, -3, 0.5)});
  EXPECT_LT(max_difference(compose(decompose(matrix)), matrix), 1e-12);
}

TEST(Statistics, MedianIsTheUpperMiddle) {
  EXPECT_EQ(median({4, 1, 3, 2}), 3);
  EXPECT_EQ(median({}), 0);
}

TEST(Error, NumbersReadAsPeopleWriteThem) {
  EXPECT_EQ(join({0, " ", 1200, " ", -0.25, " ", 1e-9, " ", 1.0 / 30, " ", 4294967295U}),
            "0 1200 -0.25 0.000000001 0.03333333333 4294967295");
}

TEST(Error, QuotedTextIsShortAndPlain) {
  EXPECT_EQ(quote("a\x1b[2Jb"), "\"a?[2Jb\"");
  EXPECT_EQ(quote(std::string(500, 'x')).size(), 65U);
}

}  // namespace
}  // namespace marrow
