#include "import/amass_write.h"

#include <algorithm>

#include "base/rotation.h"
#include "import/posed_clip.h"
#include "import/smpl_up_axis.h"
#include "model/body_skeletons.h"

namespace marrow {

Skeleton mean_smplx_skeleton() {
  // The mean's legs, against those of Kimodo's performer. The directions are left as the reader
  // has them, so that a file reads back the same.
  constexpr double kMeanSize = 0.92;
  constexpr double kPelvisHeightMetres = 0.951;
  Skeleton skeleton = body_skeleton(BodySkeleton::kSmplx);
  for (Vec3& offset : skeleton.offsets) offset *= kMeanSize;
  skeleton.offsets[0] = {0, kPelvisHeightMetres, 0};
  return skeleton;
}

Vec3 mean_smplx_pelvis() { return {0.0031, -0.3514, 0.012}; }

AmassParameters amass_parameters(const Clip& clip, const Vec3& rest_pelvis) {
  const std::vector<std::string> names = body_skeleton(BodySkeleton::kSmplx).names;
  check_clip_size(clip.frame_count, names.size(), clip.frame_time);
  const Quat to_z_up = upright_turn(Vec3::UnitZ()).conjugate();
  AmassParameters result{std::vector(clip.frame_count * names.size(), Vec3(0, 0, 0))};
  for (size_t j = 0; j < clip.skeleton.size(); ++j) {
    const size_t own = std::ranges::find(names, clip.skeleton.names[j]) - names.begin();
    for (size_t f = 0; own < names.size() && f < clip.frame_count; ++f) {
      const Quat& rotation = clip.rotations_at(f)[j];
      result.poses[f * names.size() + own] =
          vector_from_rotation(own == 0 ? multiply(to_z_up, rotation) : rotation);
    }
  }
  TranslationReader translations(clip);
  result.trans.reserve(clip.frame_count);
  for (size_t f = 0; f < clip.frame_count; ++f)
    result.trans.emplace_back(rotate(to_z_up, translations.at(f)[0]) - rest_pelvis);
  return result;
}

}  // namespace marrow
