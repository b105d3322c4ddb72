#pragma once

#include "ik/landmarks/body_pose.h"
#include "ik/landmarks/live_filter.h"
#include "model/pose.h"
#include "retarget/target.h"

namespace marrow::ik {

struct LiveOptions {
  std::vector<int32_t> landmarks;  // of each point that a frame has
  Vec3 up;                         // in the points' axes
  bool mirror;
  double smoothing;
};

/// Poses a character from one frame of landmarks at a time. An update allocates nothing.
class LivePose {
 public:
  /// One value of the character's pose, in its bone's parent's frame.
  struct Output {
    int32_t bone;
    Channel channel;
  };

  /// Fails with `not-humanoid`.
  LivePose(Target target, LiveOptions options);

  /// Reads `points` and `confidences`, and fills `values` and `weights`.
  void update(double time_seconds);

  std::vector<Vec3> points;
  std::vector<double> confidences;
  std::vector<Output> outputs;
  std::vector<simd::F32x4> values;  // one for each output
  std::vector<float> weights;       // how far each is to show over the layers below

 private:
  void list_outputs();
  [[nodiscard]] Landmarks seen_now() const;
  void place_bones(const BodyPose& pose);
  void stand_on_floor();
  [[nodiscard]] double weight_of(int32_t part, const BodyPose& pose, double legs) const;

  Target target_;
  LiveOptions options_;
  TransferPlan plan_;
  Quat turn_;   // from the points' axes to +Y up
  Quat stand_;  // from those to the character's
  LiveFilter filter_;
  Twists twists_;
  double last_time_ = NAN;
  std::vector<int32_t> holders_;
  std::vector<int32_t> order_;  // the hips, and all that moves with them
  std::vector<int32_t> parts_;  // that each bone moves with
  std::vector<Affine> on_holders_;
  std::vector<Quat> frames_;
  std::vector<Affine> worlds_;
};

}  // namespace marrow::ik
