// Promises that must hold for any input, tried on many seeded ones.
#include "base/rotation.h"
#include "body/vertex_normals.h"
#include "cleanup/floor_guard.h"
#include "import/euler_channels.h"
#include "support.h"

namespace marrow {
namespace {

/// Any shape, from folded to straight, with the foot anywhere near the floor.
LegPose random_leg(Random& random) {
  const Vec3 down = (random.vector(0.8) - Vec3::UnitY()).normalized();
  const auto bone = [&] {
    return Vec3((down + random.vector(random.below(4) * 0.6)).normalized() *
                random.between(0.2, 0.5));
  };
  LegPose leg{.ankle = random.vector(0.2), .thigh = random.rotation(), .shin = random.rotation()};
  leg.knee = leg.ankle - bone();
  leg.hip = leg.knee - bone();
  leg.toe = leg.ankle + random.vector(0.12);
  leg.ankle_rise = random.between(0, 0.08);
  return leg;
}

TEST(FloorGuard, NeverLowersEitherFootOfAnyBodyAtAnyRate) {
  Random random(21);
  for (int round = 0; round < 150; ++round) {
    LowerBody body{.root = std::vector(1 + random.below(12), Vec3(0, 1, 0))};
    for (std::vector<LegPose>& leg : body.legs) {
      while (leg.size() < body.frames()) leg.push_back(random_leg(random));
    }
    const LowerBody before = body;
    keep_above_floor(body, random.between(1, 240));
    for (size_t i = 0; i < 2 * body.frames(); ++i) {
      const LegPose& was = before.legs[i % 2][i / 2];
      const LegPose& is = body.legs[i % 2][i / 2];
      ASSERT_GE(is.ankle.y(), was.ankle.y() - 1e-9) << "round " << round;
      ASSERT_GE(is.toe.y(), was.toe.y() - 1e-9) << "round " << round;
      ASSERT_GE(is.sole_height(), -1e-6) << "round " << round;
      ASSERT_NEAR((is.knee - is.hip).norm(), (was.knee - was.hip).norm(), 1e-9);
      ASSERT_NEAR((is.ankle - is.knee).norm(), (was.ankle - was.knee).norm(), 1e-9);
    }
  }
}

TEST(EulerChannels, MatchEigenForAnyChannelsAtAwkwardSizes) {
  Random random(22);
  for (const size_t frames : {1, 2, 3, 7, 8, 33}) {
    const size_t joints = 1 + random.below(5);
    BvhFile file{.skeleton = {.parents = std::vector(joints, kNoJoint)}, .frame_count = frames};
    for (int32_t joint = 0; joint < static_cast<int32_t>(joints); ++joint) {
      for (size_t left = random.below(7); left > 0; --left) {
        const auto kind = random.below(4) == 0 ? BvhChannel::kPosition : BvhChannel::kRotation;
        file.channels.push_back({joint, kind, static_cast<uint8_t>(random.below(3))});
      }
    }
    std::vector<Quat> expected(frames * joints, Quat::Identity());
    for (size_t f = 0; f < frames; ++f) {
      for (const BvhChannel& channel : file.channels) {
        const double degrees =
            random.below(3) == 0 ? 90.0 * random.below(9) - 360 : random.between(-2000, 2000);
        file.values.push_back(degrees);
        if (channel.kind != BvhChannel::kRotation) continue;
        expected[f * joints + channel.joint] *=
            Quat(Eigen::AngleAxisd(degrees * kRadiansPerDegree, Vec3::Unit(channel.axis)));
      }
    }
    const std::vector<Quat> actual = rotations_from_channels(file);
    ASSERT_EQ(actual.size(), expected.size());
    for (size_t i = 0; i < actual.size(); ++i) {
      EXPECT_LT(actual[i].angularDistance(expected[i]), 1e-12) << frames << " frames, at " << i;
    }
  }
}

TEST(VertexNormals, MatchAPlainSumAtAwkwardSizes) {
  Random random(23);
  for (const size_t vertices : {3, 4, 5, 17, 66}) {
    std::vector<float> positions(vertices * 3);
    for (float& value : positions) value = static_cast<float>(random.between(-1, 1));
    const auto point = [&](size_t vertex) { return load_vec3(&positions[vertex * 3]); };
    std::vector<uint32_t> faces;
    std::vector<Vec3> sums(vertices, Vec3::Zero());
    for (uint32_t first = 0; first + 2 < vertices; ++first) {
      const Vec3 area = (point(first + 1) - point(first)).cross(point(first + 2) - point(first));
      for (const uint32_t vertex : {first, first + 1, first + 2}) {
        faces.push_back(vertex);
        sums[vertex] += area;
      }
    }
    VertexNormals normals(vertices);
    normals.update(positions, faces);
    for (size_t v = 0; v < vertices; ++v) {
      EXPECT_LT((load_vec3(&normals.values()[v * 3]) - sums[v].normalized()).norm(), 1e-5);
    }
  }
}

}  // namespace
}  // namespace marrow
