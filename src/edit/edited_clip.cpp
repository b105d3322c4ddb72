#include "edit/edited_clip.h"

#include <algorithm>

#include "model/rest_pose.h"

namespace marrow {
namespace {

constexpr double kUsualLegMetres = 0.85;
// Exporters leave this much noise on joints that stand still.
constexpr double kStillMetres = 1e-3;

std::vector<int32_t> carriers_of(const Clip& clip, double still) {
  std::vector<int32_t> carriers;
  const size_t tracks = clip.translated_joints.size();
  for (size_t t = 0; t < tracks; ++t) {
    const int32_t joint = clip.translated_joints[t];
    bool moves = false;
    for (size_t i = t; i < clip.translations.size() && !moves; i += tracks)
      moves = (clip.translations[i] - clip.translations[t]).norm() > still;
    const auto is_above = [&](int32_t other) {
      return is_ancestor(clip.skeleton.parents, other, joint);
    };
    if (moves && std::ranges::none_of(carriers, is_above)) carriers.push_back(joint);
  }
  return carriers;
}

}  // namespace

EditedClip::EditedClip(Clip given, const SourceHints& hints) : clip(std::move(given)) {
  to_world_axes(clip);
  analysis = analyse(clip, hints);
  carriers = carriers_of(clip, kStillMetres / analysis.metres_per_unit);
  if (!carriers.empty()) pelvis = carriers[0];
  if (!analysis.humanoid.body) return;
  const Humanoid& body = *analysis.humanoid.body;
  const std::vector<int32_t>& parents = clip.skeleton.parents;
  pelvis = body.hips;
  for (const int32_t joint : {body.sides[0].upper_leg, body.sides[1].upper_leg, body.chest()}) {
    while (real(joint) != kNoJoint && parents[pelvis] != kNoJoint && pelvis != joint &&
           !is_ancestor(parents, pelvis, joint))
      pelvis = parents[pelvis];
  }
}

double EditedClip::leg() const {
  return analysis.frames.leg_length > 0 ? analysis.frames.leg_length
                                        : kUsualLegMetres / analysis.metres_per_unit;
}

void EditedClip::free_translation(int32_t joint) {
  std::vector<int32_t>& joints = clip.translated_joints;
  const auto place = std::ranges::lower_bound(joints, joint);
  if (place != joints.end() && *place == joint) return;
  const auto track = static_cast<size_t>(place - joints.begin());
  joints.insert(place, joint);
  std::vector<Vec3> rows(clip.frame_count * joints.size());
  for (size_t i = 0, from = 0; i < rows.size(); ++i)
    rows[i] = i % joints.size() == track ? clip.skeleton.offsets[joint] : clip.translations[from++];
  clip.translations = std::move(rows);
}

Vec3& EditedClip::translation(size_t frame, int32_t joint) {
  const std::vector<int32_t>& joints = clip.translated_joints;
  return clip.translations[frame * joints.size() +
                           (std::ranges::lower_bound(joints, joint) - joints.begin())];
}

}  // namespace marrow
