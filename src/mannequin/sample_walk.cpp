#include <algorithm>
#include <cmath>
#include <string>

#include "base/rotation.h"
#include "cleanup/legs.h"
#include "mannequin/body_skeleton.h"
#include "mannequin/mannequin.h"

namespace marrow {
namespace {

constexpr double kFps = 30;
constexpr size_t kFramesPerStride = 34;
constexpr size_t kFrames = 120;
constexpr double kStrideMetres = 1.3;
constexpr double kCentimetresPerMetre = 100;

// Shares of a stride, from a foot's heel strike.
constexpr double kFootFlat = 0.1;
constexpr double kHeelOff = 0.36;
constexpr double kToeOff = 0.61;
constexpr double kStrikeDegrees = -14;
constexpr double kPushDegrees = 48;
constexpr double kClearanceMetres = 0.035;

double wave(double strides) { return std::cos(2 * std::numbers::pi * strides); }
double smoothstep(double t) { return smooth_ramp(t, 0, 1); }

Quat about_x(double degrees) { return rotation_about(Vec3::UnitX(), degrees); }
Quat about_y(double degrees) { return rotation_about(Vec3::UnitY(), degrees); }
Quat about_z(double degrees) { return rotation_about(Vec3::UnitZ(), degrees); }

struct Foot {
  Vec3 ankle;        // from the hips' place on the floor at heel strike
  double pitch;      // degrees, toes down
  double toe_pitch;  // the same for the toes
};

/// The foot rolls about its heel, lies flat, then rolls about its ball.
Foot planted_foot(double phase) {
  const Vec3 flat_ankle(0, 0.0840621, 0.29);
  const bool landing = phase < kFootFlat;
  const Vec3 pivot = landing ? Vec3(0, -0.0840621, -0.035) : Vec3(0, -0.0584749, 0.1606583);
  const double pitch =
      landing ? kStrikeDegrees * (1 - smoothstep(phase / kFootFlat))
              : kPushDegrees * std::pow(std::max(0.0, phase - kHeelOff) / (kToeOff - kHeelOff), 2);
  return {flat_ankle + pivot - about_x(pitch) * pivot, pitch, std::min(pitch, 0.0)};
}

/// Leaves the floor at the speed of the roll, and arrives a stride ahead at rest.
Foot foot_at(double phase) {
  if (phase <= kToeOff) return planted_foot(phase);
  constexpr double kStep = 1e-3;
  const double t = (phase - kToeOff) / (1 - kToeOff);
  const double carry = t * (1 - t) * (1 - t) * (1 - kToeOff) / kStep;
  const Foot off = planted_foot(kToeOff);
  const Foot before = planted_foot(kToeOff - kStep);
  const Vec3 strike = planted_foot(0).ankle + Vec3(0, 0, kStrideMetres);
  const double pitch = std::lerp(off.pitch, kStrikeDegrees, smoothstep(t)) +
                       (off.pitch - before.pitch) * carry * 0.3;
  const Vec3 clearance(0, kClearanceMetres * (1 - wave(t)) / 2, 0);
  return {off.ankle + clearance + (strike - off.ankle) * smoothstep(t) +
              (off.ankle - before.ankle) * carry,
          pitch, pitch * smoothstep(t * 2.5)};
}

class Walker {
 public:
  Walker(std::span<Quat> rotations, double strides) : rotations_(rotations), strides_(strides) {}

  /// Sets the frame's rotations, and returns where the hips are.
  Vec3 pose() {
    const double swing = wave(strides_);
    const Vec3 hips(0.02 * wave(strides_ - 0.3), 0.953 + 0.016 * wave(2 * (strides_ - 0.25)),
                    strides_ * kStrideMetres);
    const Quat pelvis = about_y(-6 * swing) * about_z(2.5 * wave(strides_ - 0.17));
    set("Hips", pelvis);
    set("Spine", about_y(4 * swing) * about_z(-2.5 * wave(strides_ - 0.17)) * about_x(2));
    set("Spine1", about_y(4 * swing));
    set("Spine2", about_y(2 * swing));
    set("Neck", about_y(-2 * swing));
    set("Head", about_y(-2 * swing) * about_x(-1));
    for (const double side : {1, -1}) {
      pose_arm(side);
      pose_leg(side, hips, pelvis);
    }
    return hips;
  }

 private:
  static std::string sided(double side, const char* name) {
    return std::string(side > 0 ? "Left" : "Right") + name;
  }

  void set(std::string_view name, const Quat& rotation) { rotations_[body_joint(name)] = rotation; }

  void pose_arm(double side) {
    const double back = side * wave(strides_ - 0.02);
    set(sided(side, "Shoulder"), about_z(-6 * side));
    set(sided(side, "Arm"), about_x(4 + 17 * back) * about_z(-73 * side));
    set(sided(side, "ForeArm"), about_y(-side * (22 - 11 * side * wave(strides_ - 0.07))));
    set(sided(side, "Hand"), about_z(-5 * side));
  }

  void pose_leg(double side, const Vec3& hips, const Quat& pelvis) {
    const auto offset = [&](const char* name) {
      return body_skeleton().offsets[body_joint(sided(side, name))];
    };
    const double own_strides = strides_ + (side > 0 ? 0 : 0.5);
    const double phase = own_strides - std::floor(own_strides);
    const Foot foot = foot_at(phase);
    // Starting bent tells the solver which way the knee goes.
    LegPose leg{.hip = hips + pelvis * offset("UpLeg"), .thigh = about_x(-60), .shin = about_x(30)};
    leg.knee = leg.hip + leg.thigh * offset("Leg");
    leg.toe = leg.ankle = leg.knee + leg.shin * offset("Foot");
    reach(leg, foot.ankle + Vec3(0.08 * side, 0, (strides_ - phase) * kStrideMetres));
    set(sided(side, "UpLeg"), pelvis.conjugate() * leg.thigh);
    set(sided(side, "Leg"), leg.thigh.conjugate() * leg.shin);
    set(sided(side, "Foot"), leg.shin.conjugate() * about_x(foot.pitch));
    set(sided(side, "ToeBase"), about_x(foot.toe_pitch - foot.pitch));
  }

  std::span<Quat> rotations_;
  double strides_;
};

}  // namespace

Clip sample_walk() {
  const size_t joints = body_skeleton().size();
  Clip clip{.skeleton = body_skeleton(),
            .frame_count = kFrames,
            .frame_time = 1 / kFps,
            .rotations = std::vector<Quat>(kFrames * joints, Quat::Identity()),
            .translated_joints = {0}};
  for (size_t f = 0; f < kFrames; ++f) {
    Walker walker(std::span(clip.rotations).subspan(f * joints, joints),
                  static_cast<double>(f) / kFramesPerStride);
    clip.translations.emplace_back(walker.pose() * kCentimetresPerMetre);
  }
  // With no offset on the root, readers agree whichever position rule they follow.
  clip.skeleton.offsets[0].setZero();
  for (Vec3& offset : clip.skeleton.offsets) offset *= kCentimetresPerMetre;
  for (EndSite& site : clip.skeleton.end_sites) site.offset *= kCentimetresPerMetre;
  return clip;
}

}  // namespace marrow
