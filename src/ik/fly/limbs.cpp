#include "ik/fly/limbs.h"

#include <algorithm>

namespace marrow::fly {
namespace {

constexpr size_t kPointsNeeded = 2;
constexpr double kPinnedRadians = 1e-4;
constexpr double kPinnedShare = 0.25;
constexpr size_t kPinnedNamed = 6;

double pinned_share(const ik::Dof& dof, std::span<const double> angles, size_t first, size_t step) {
  double fitted = 0;
  double pinned = 0;
  for (size_t i = first; i < angles.size(); i += step) {
    fitted += std::isnan(angles[i]) ? 0 : 1;
    pinned += std::min(angles[i] - dof.lower, dof.upper - angles[i]) <= kPinnedRadians ? 1 : 0;
  }
  // Equal limits lock an angle on purpose.
  return fitted > 0 && dof.lower < dof.upper ? pinned / fitted : 0;
}

}  // namespace

bool is_fittable(const Limb& limb, const Keypoints& keypoints, size_t frame) {
  size_t present = 0;
  size_t seen = 0;
  for (const uint32_t point : limb.points) {
    present += keypoints.is_absent(frame, point) ? 0 : 1;
    seen += is_seen(keypoints.tracks.frame(frame)[point]) ? 1 : 0;
  }
  if (!limb.is_placed || seen == 0) return false;
  return seen >= kPointsNeeded || (seen == present && 3 * seen >= limb.dofs.size());
}

void warn_of_pinned_angles(const ik::BodyPlan& plan, std::span<const double> angles,
                           Warnings& warnings) {
  const std::vector<std::string> names = ik::dof_names(plan);
  std::vector<std::pair<double, size_t>> pinned;
  size_t column = 0;
  for (const ik::PlanJoint& joint : plan.joints) {
    for (const ik::Dof& dof : joint.dofs) {
      const double share = pinned_share(dof, angles, column, names.size());
      if (share >= kPinnedShare) pinned.emplace_back(-share, column);
      ++column;
    }
  }
  if (pinned.empty()) return;
  std::ranges::sort(pinned);
  std::string list;
  for (size_t i = 0; i < std::min(pinned.size(), kPinnedNamed); ++i) {
    const auto [negated_share, dof] = pinned[i];
    list += join({i > 0 ? ", " : "", names[dof], " (", std::round(-100 * negated_share), "%)"});
  }
  if (pinned.size() > kPinnedNamed) list += join({" and ", pinned.size() - kPinnedNamed, " more"});
  warnings.push_back({"pinned-limits", join({"these angles are at a limit in many frames: ", list,
                                             ". Widen their bounds, or check the tracking."})});
}

}  // namespace marrow::fly
