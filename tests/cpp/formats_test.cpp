#include <cstdio>
#include <cstdlib>

#include "cozyclay/take_archive.h"
#include "formats/deflate.h"
#include "formats/npz.h"
#include "formats/number_text.h"
#include "import/bvh_clip.h"
#include "import/clip_bvh.h"
#include "support.h"

namespace marrow {
namespace {

std::string one_joint_bvh(const std::string& channels, const std::string& rows, size_t frames) {
  return join({"HIERARCHY\nROOT A\n{\nOFFSET 0 0 0\nCHANNELS ", channels,
               "\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: ", frames,
               "\nFrame Time: 0.04\n", rows});
}

/// Each cut and each changed byte must read or give an Error. The sanitizers watch the rest.
template <class Read>
size_t count_refusals_under_damage(const Bytes& file, Read read) {
  size_t refusals = 0;
  const auto attempt = [&](const Bytes& damaged) {
    refusals += failure_of([&] { read(damaged); }) != "no error";
  };
  for (size_t i = 0; i < file.size(); ++i) {
    attempt(Bytes(file.begin(), file.begin() + i));
    for (const uint8_t byte : {0x00, 0x39, 0xff}) {
      Bytes damaged = file;
      damaged[i] = byte;
      attempt(damaged);
    }
  }
  return refusals;
}

TEST(Bvh, NumbersAreExactlyThoseOfStrtod) {
  Random random(10);
  std::string rows;
  std::vector<double> expected;
  for (int i = 0; i < 4000; ++i) {
    std::array<char, 64> text{};
    const double value = random.between(-1, 1) * std::pow(10, random.below(11));
    std::snprintf(text.data(), text.size(), i % 7 == 0 ? "%.*e" : "%.*f",
                  static_cast<int>(random.below(13)), value);
    rows += join({text.data(), "\n"});
    expected.push_back(std::strtod(text.data(), nullptr));
  }
  EXPECT_EQ(parse_bvh(one_joint_bvh("1 Xposition", rows, expected.size())).values, expected);
}

TEST(Numbers, RoundTripAtEveryMagnitude) {
  Random random(12);
  for (int i = 0; i < 20'000; ++i) {
    std::array<char, 64> text{};
    const double value = random.between(-1, 1) * std::pow(10, random.between(-325, 308));
    std::snprintf(text.data(), text.size(), "%.*e", 16 + i % 9, value);
    ASSERT_EQ(parse_number(text.data()), value) << text.data();
  }
  EXPECT_EQ(parse_number("1e999999"), INFINITY);
  EXPECT_EQ(parse_number("1e-999999"), 0);
}

TEST(Bvh, EveryRotationOrderMatchesEigen) {
  Random random(11);
  std::string order = "XYZ";
  do {
    std::string channels = "3";
    for (const char axis : order) channels += std::string(" ") + axis + "rotation";
    BvhFile file = parse_bvh(one_joint_bvh(channels, "0 0 0", 1));
    file.frame_count = 51;
    file.values.resize(file.frame_count * 3);
    for (double& degrees : file.values) degrees = random.between(-2000, 2000);
    const Clip clip = clip_from_bvh(file, std::nullopt).clip;
    for (size_t f = 0; f < file.frame_count; ++f) {
      Quat expected = Quat::Identity();
      for (size_t c = 0; c < 3; ++c) {
        expected *= Quat(Eigen::AngleAxisd(file.values[f * 3 + c] * kRadiansPerDegree,
                                           Vec3::Unit(order[c] - 'X')));
      }
      EXPECT_LT(clip.rotations[f].angularDistance(expected), 1e-12) << order;
    }
  } while (std::ranges::next_permutation(order).found);
}

TEST(Bvh, WritingKeepsRotationsAtGimbalLock) {
  const std::string text =
      one_joint_bvh("3 Zrotation Xrotation Yrotation", "30 90 40\n-70 -90 10\n5 89.99999 6\n", 3);
  const Clip clip = clip_from_bvh(parse_bvh(text), std::nullopt).clip;
  const Clip again = clip_from_bvh(parse_bvh(write_bvh(bvh_from_clip(clip))), std::nullopt).clip;
  for (size_t f = 0; f < 3; ++f) {
    EXPECT_LT(again.rotations[f].angularDistance(clip.rotations[f]), 1e-7);
  }
}

TEST(Bvh, RepairBlendsAnglesTheShortWay) {
  const std::string text = one_joint_bvh("1 Yrotation", "nan\n178\n-1.#IND\n-178\ninf\n", 5);
  EXPECT_FAILURE(parse_bvh(text), "line 14: frame 0, joint \"A\", Yrotation");
  EXPECT_EQ(parse_bvh(text, true).values, (std::vector<double>{178, 178, 180, -178, -178}));
}

TEST(Bvh, SurvivesDamage) {
  const std::string text = one_joint_bvh("2 Xposition Yrotation", "1.5 -2e1\n3.25 4\n", 2);
  const auto read = [](const Bytes& bytes) { clip_from_bvh(parse_bvh(as_text(bytes), true), {}); };
  EXPECT_GT(count_refusals_under_damage(Bytes(text.begin(), text.end()), read), text.size());
}

TEST(Npy, EveryLayoutRoundTrips) {
  std::vector<int32_t> values(24);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int32_t>(i * 1000 + 1);
  const NdArray array = make_array(values, {2, 1, 3, 4});
  for (const bool big_endian : {false, true}) {
    for (const bool fortran_order : {false, true}) {
      const Bytes file = write_npy(array, {big_endian, fortran_order});
      EXPECT_EQ(read_npy_header(file).data_offset % 64, 0U);
      EXPECT_EQ(read_npy(file).data, array.data);
    }
  }
}

TEST(Npz, SurvivesDamage) {
  for (const bool compress : {false, true}) {
    ZipWriter writer({.deflate = compress ? deflate_raw : nullptr, .zip64_headers = compress});
    add_member(writer, "a", make_array(std::vector<float>{1, 2, 3, 4}, {2, 2}));
    const Bytes archive = std::move(writer).finish();
    const auto read = [](const Bytes& bytes) { read_npz(bytes, [](auto) { return true; }); };
    EXPECT_GT(count_refusals_under_damage(archive, read), archive.size());
  }
  const Bytes npy = write_npy(make_array(std::vector<float>(6), {2, 3}), {true, true});
  EXPECT_GT(count_refusals_under_damage(npy, read_npy), npy.size());
}

TEST(TakeArchive, RoundTripsAndNamesABadMatrix) {
  Take take(2, 30);
  for (size_t i = 0; i < take.rot_mats.size(); i += 9)
    store_mat3(Mat3::Identity(), &take.rot_mats[i]);
  take.person_scale = 1.25;
  Warnings warnings;
  const Take again = read_take(write_take(take), warnings);
  EXPECT_EQ(again.rot_mats, take.rot_mats);
  EXPECT_EQ(again.person_scale, 1.25);
  take.rot_mats[Take::kRotationsPerFrame + 54] = -1;
  EXPECT_FAILURE(write_take(take), "frame 1, joint 6 (Head)");
}

}  // namespace
}  // namespace marrow
