#include "import/clip_bvh.h"

#include <algorithm>

#include "base/euler.h"

namespace marrow {
namespace {

constexpr EulerOrder kZxy{2, 0, 1};
// The last of the six decimals that are written.
constexpr double kStillDistance = 2e-6;

std::vector<int32_t> depth_first_order(std::span<const int32_t> parents) {
  std::vector<int32_t> order;
  std::vector<int32_t> pending{kNoJoint};
  while (!pending.empty()) {
    const int32_t joint = pending.back();
    pending.pop_back();
    if (joint != kNoJoint) order.push_back(joint);
    for (auto child = static_cast<int32_t>(parents.size()) - 1; child > joint; --child) {
      if (parents[child] == joint) pending.push_back(child);
    }
  }
  return order;
}

/// Which joints need position channels: a root that has a track, and any other that really moves.
std::vector<bool> moving_joints(const Clip& clip) {
  const size_t tracks = clip.translated_joints.size();
  std::vector<bool> moves(clip.skeleton.size());
  for (size_t i = 0; i < clip.translations.size(); ++i) {
    const int32_t joint = clip.translated_joints[i % tracks];
    const Vec3 change = clip.translations[i] - clip.translations[i % tracks];
    if (clip.skeleton.parents[joint] == kNoJoint || change.norm() > kStillDistance) {
      moves[joint] = true;
    }
  }
  return moves;
}

void add_joint(BvhFile& file, const std::string& name, int32_t parent, const Vec3& offset,
               bool moves) {
  const auto index = static_cast<int32_t>(file.skeleton.size());
  file.skeleton.names.push_back(name);
  file.skeleton.parents.push_back(parent);
  // three.js adds position channels to OFFSET and Blender does not, so they agree only on zero.
  file.skeleton.offsets.push_back(moves ? Vec3(0, 0, 0) : offset);
  for (const uint8_t axis : {0, 1, 2}) {
    if (moves) file.channels.push_back({index, BvhChannel::kPosition, axis});
  }
  for (const uint8_t axis : kZxy) {
    file.channels.push_back({index, BvhChannel::kRotation, axis});
  }
}

/// Strict readers want every chain to end in a site. One of no length claims nothing.
void close_chains(Skeleton& skeleton) {
  std::vector<bool> is_closed(skeleton.size());
  for (const EndSite& site : skeleton.end_sites) is_closed[site.parent] = true;
  for (const int32_t parent : skeleton.parents) {
    if (parent != kNoJoint) is_closed[parent] = true;
  }
  for (int32_t j = 0; j < std::ssize(is_closed); ++j) {
    if (!is_closed[j]) skeleton.end_sites.push_back({j, Vec3::Zero()});
  }
}

}  // namespace

BvhFile bvh_from_clip(const Clip& clip) {
  const Skeleton& skeleton = clip.skeleton;
  const std::vector<int32_t> order = depth_first_order(skeleton.parents);
  const std::vector<bool> moves = moving_joints(clip);
  TranslationReader reader(clip);
  BvhFile file{.frame_count = clip.frame_count, .frame_time = clip.frame_time};
  // Most readers take only one ROOT.
  const bool needs_root = std::ranges::count(skeleton.parents, kNoJoint) > 1;
  if (needs_root) add_joint(file, "BVH_Root", kNoJoint, Vec3::Zero(), false);
  const int32_t top = needs_root ? 0 : kNoJoint;
  const std::span<const Vec3> first = reader.at(0);
  std::vector<int32_t> new_index(order.size());
  for (const int32_t joint : order) {
    new_index[joint] = static_cast<int32_t>(file.skeleton.size());
    const int32_t parent = skeleton.parents[joint];
    add_joint(file, skeleton.names[joint], parent == kNoJoint ? top : new_index[parent],
              first[joint], moves[joint]);
  }
  for (const EndSite& site : skeleton.end_sites) {
    file.skeleton.end_sites.push_back({new_index[site.parent], site.offset});
  }
  close_chains(file.skeleton);

  file.values.reserve(clip.frame_count * file.channels.size());
  const auto add = [&](const Vec3& v) {
    file.values.insert(file.values.end(), v.begin(), v.end());
  };
  std::vector<Vec3> angles(skeleton.size(), Vec3::Zero());
  for (size_t f = 0; f < clip.frame_count; ++f) {
    const std::span<const Vec3> translations = reader.at(f);
    if (needs_root) add(Vec3::Zero());
    for (const int32_t joint : order) {
      if (moves[joint]) add(translations[joint]);
      angles[joint] = euler_near(clip.rotations_at(f)[joint], kZxy, angles[joint]);
      for (const uint8_t axis : kZxy) file.values.push_back(angles[joint][axis]);
    }
  }
  return file;
}

}  // namespace marrow
