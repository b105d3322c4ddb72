#include "ik/people/person_fit.h"

#include "base/rotation.h"
#include "ik/landmarks/axes.h"
#include "ik/people/grounding.h"
#include "import/posed_clip.h"
#include "import/smpl_up_axis.h"
#include "model/body_skeletons.h"

namespace marrow::ik {
namespace {

bool has_fingers(const PointTracks& tracks) {
  return std::ranges::any_of(std::array{0, 1}, [&](size_t side) {
    return tracks.columns[mark::on(side, mark::finger(2, 1))].is_tracked();
  });
}

SkeletonModel model_for(const PointTracks& tracks) {
  const Skeleton skeleton =
      body_skeleton(has_fingers(tracks) ? BodySkeleton::kSmplh : BodySkeleton::kSmplx22);
  return model_of(
      rooted_clip(skeleton, std::vector(skeleton.size(), Quat::Identity()), {Vec3::Zero()}, 1));
}

/// Layouts agree on where the limbs' joints are. Only SMPL's has the others where the skeleton
/// does.
std::vector<int32_t> columns_for(const SkeletonModel& model, const PointTracks& tracks) {
  const Humanoid& body = *model.body;
  std::vector<int32_t> columns = landmarks_of_joints(model);
  const bool is_smpl = tracks.columns[mark::kUpperSpine].is_tracked();
  for (const size_t side : {0, 1}) {
    for (const int32_t finger : body.sides[side].fingers) {
      if (finger != kNoJoint) columns[finger] = mark::kNone;
    }
    if (!is_smpl) columns[body.sides[side].toes] = columns[body.sides[side].shoulder] = mark::kNone;
  }
  if (!is_smpl) return columns;
  columns[body.hips] = mark::kPelvis;
  for (int32_t i = 0; i < std::ssize(body.spine); ++i)
    columns[body.spine[i]] = mark::kLowerSpine + i;
  columns[body.neck[0]] = mark::kNeck;
  columns[body.head] = mark::kHead;
  return columns;
}

}  // namespace

PersonFit fit_person(const Recording& recording, Progress progress) {
  PersonFit result;
  auto [tracks, layout] = recognise(recording, result.warnings);
  if (layout != nullptr) result.layout = layout->name;
  const double size = tracks.body_size().value_or(1);
  tracks.transform(Mat3::Identity() / size);
  const bool is_pinned = has_pinned_hips(tracks);
  const Vec3 usual_up(0, layout != nullptr ? layout->up_y : 1, 0);
  const Vec3 up =
      recording.up ? *recording.up : guess_up(tracks, usual_up, is_pinned, result.warnings);
  result.turn = upright_turn(up);
  tracks.transform(result.turn.toRotationMatrix());

  PointTracks given = tracks;
  const Mended mended = mend(tracks);
  if (is_left_handed(tracks)) {
    for (PointTracks* each : {&tracks, &given}) each->transform(Mat3(Vec3(1, 1, -1).asDiagonal()));
    result.warnings.push_back(
        {"left-handed",
         "its knees bend backward, so its axes were taken to be left-handed, and one was reversed. "
         "If the motion is now mirrored, the points' sides were swapped instead: give --mirror."});
  }
  const SkeletonModel model = model_for(tracks);
  const std::vector<int32_t> columns = columns_for(model, tracks);
  result.fit = fit_tracks(model, {tracks, columns, mended, size, Vec3::UnitY()},
                          BoneLengths::kMeasured, progress);
  result.joint_points = joint_keypoints(given, columns, size).points;
  result.fit.residuals = residuals_of(result.fit.clip, {result.joint_points});
  if (!is_pinned) return result;

  const std::vector<Vec3> shifts = stand_on_ground(result.fit.clip, *model.body, size);
  for (size_t i = 0; i < result.joint_points.size(); ++i)
    result.joint_points[i] += shifts[i / columns.size()];
  result.is_grounded = true;
  return result;
}

}  // namespace marrow::ik
