// What a crowd does on every frame. Its set-up and its queries are in crowd_members.cpp.
#include "play/crowd.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/simd_geometry.h"

namespace marrow {
namespace {

using simd::F32x4;

// A member whose reach is less than this share of the view's height is posed on every second
// update, and at half of that on every fourth.
constexpr float kSmallShare = 0.08F;
// But never so seldom that it is seen to lag, in seconds or in heights of the view.
constexpr float kLongestLagSeconds = 0.07F;
constexpr float kLongestLag = 0.002F;

}  // namespace

float Crowd::advance(size_t index, double seconds) {
  Eigen::Matrix4d& placement = placements_[index];
  animator_->advance(index, seconds).stride.move(placement);
  ClipExtent most{rest_reach_};
  for (const Layer& layer : animator_->members[index].layers) {
    for (const Action& action : layer.actions()) {
      for (const ActionClip& clip : action.clips) {
        const ClipExtent own = clip.playhead.clip().extent(clip.playhead.is_in_place());
        most = {std::max(most.reach, own.reach), std::max(most.growth, own.growth)};
      }
    }
  }
  const auto scale = static_cast<float>(
      std::sqrt(std::max({placement.col(0).squaredNorm(), placement.col(1).squaredNorm(),
                          placement.col(2).squaredNorm()})));
  members_[index].sphere =
      to_simd(Vec3(placement.col(3).head<3>()), scale * (most.reach + flesh_ * most.growth));
  return scale;
}

void Crowd::look_at(size_t index, float scale, double seconds, const CrowdView* view) {
  Member& member = members_[index];
  member.sight = Sight::kSeen;
  member.level = 0;
  member.is_due = true;
  if (!view) return;
  const F32x4 centre = member.sphere * F32x4{1, 1, 1, 0};
  const float radius = member.sphere[3];
  size_t volume = 0;
  while (volume < view->volume_count && !view->volumes[volume].touches(centre, radius)) ++volume;
  if (volume > 0) member.sight = volume < view->volume_count ? Sight::kShadow : Sight::kHidden;
  if (member.sight == Sight::kHidden) return;

  // A clip may take the body anywhere in its sphere, so the nearest of that counts.
  const float slope = simd::length(view->height * F32x4{1, 1, 1, 0});
  const float height = std::abs(simd::dot(view->height, centre) + view->height[3]) - radius * slope;
  for (const float least : view->level_heights) member.level += height >= least * scale ? 1 : 0;
  const float small = height * kSmallShare / (rest_reach_ * scale);
  const uint32_t period = small > 2 ? 4 : small > 1 ? 2 : 1;
  member.posed_seconds_ago += static_cast<float>(std::abs(seconds));
  member.is_due = (updates_ + index) % period == 0 || seconds == 0 ||
                  member.posed_seconds_ago > kLongestLagSeconds ||
                  simd::length(centre - member.posed_at) > kLongestLag * height;
}

void Crowd::update(size_t count, double seconds, const CrowdView* view) {
  ++updates_;
  size_t drawn = 0;
  for (size_t index = 0; index < members_.size(); ++index) {
    Member& member = members_[index];
    member.sight = Sight::kAbsent;
    if (index < count && member.is_present) look_at(index, advance(index, seconds), seconds, view);
    if (member.sight >= Sight::kShadow) {
      ++drawn;
    } else if (member.slot != kNoSlot) {
      free_slots_.push_back(std::exchange(member.slot, kNoSlot));
    }
  }
  fit_slots(drawn);
  const size_t bones = palette_->size();
  for (size_t index = 0; index < members_.size(); ++index) {
    Member& member = members_[index];
    if (member.sight < Sight::kShadow || (member.slot != kNoSlot && !member.is_due)) continue;
    if (member.slot == kNoSlot) {
      member.slot = free_slots_.back();
      free_slots_.pop_back();
    }
    pose(index, std::span(matrices_).subspan(member.slot * bones, bones));
    member.posed_at = member.sphere * F32x4{1, 1, 1, 0};
    member.posed_seconds_ago = 0;
  }
  fill_batches(count);
}

void Crowd::pose(size_t member, std::span<simd::Matrix> out) {
  animator_->blend(member);
  palette_->fill(*animator_, placements_[member], kNoJoint, out);
}

void Crowd::fill_batches(size_t count) {
  for (Batch& batch : batches_) batch.drawn = 0;
  for (const Sight sight : {Sight::kSeen, Sight::kShadow}) {
    for (Batch& batch : batches_) batch.seen = batch.drawn;
    for (size_t index = 0; index < count; ++index) {
      const Member& member = members_[index];
      if (member.sight != sight || !member.is_present || member.slot == kNoSlot) continue;
      Batch& batch = batches_[member.level];
      const F32x4 colour = colours_[index];
      batch.instances[batch.drawn++] = F32x4{static_cast<float>(member.slot * palette_->size()),
                                             colour[0], colour[1], colour[2]};
    }
  }
}

}  // namespace marrow
