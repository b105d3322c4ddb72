#include "base/error.h"
#include "base/rotation.h"
#include "ik/json.h"
#include "ik/people/plan_clips.h"

namespace marrow::ik {
namespace {

/// The plan's own order, but with each parent brought ahead of its first child.
std::vector<int32_t> clip_order(const BodyPlan& plan) {
  std::vector<int32_t> order;
  std::vector<bool> placed(plan.joints.size());
  for (int32_t last = 0; last < std::ssize(plan.joints); ++last) {
    const ptrdiff_t start = std::ssize(order);
    for (int32_t j = last; j != kNoJoint && !placed[j]; j = plan.joints[j].parent) {
      placed[j] = true;
      order.push_back(j);
    }
    std::reverse(order.begin() + start, order.end());
  }
  return order;
}

std::vector<Vec3> end_sites_of(const PlanJoint& joint) {
  const auto found = joint.extensions.find(kEndSitesKey);
  if (found == joint.extensions.end()) return {};
  std::vector<Vec3> sites;
  try {
    const Json list = parse_json(as_byte_view(found->second), "bad-plan", kEndSitesKey);
    for (const Json& site : list) sites.emplace_back(site.get<std::array<double, 3>>().data());
  } catch (const Json::exception&) {
    fail("bad-plan", {"the body plan's joint ", quote(joint.name), " needs \"", kEndSitesKey,
                      "\" to be a list of offsets."});
  }
  return sites;
}

void hold_finite(const Pose& next, Pose& pose) {
  if (next.root_position.allFinite()) pose.root_position = next.root_position;
  if (next.root_rotation.coeffs().allFinite()) pose.root_rotation = next.root_rotation;
  for (size_t i = 0; i < next.angles.size(); ++i) {
    if (std::isfinite(next.angles[i])) pose.angles[i] = next.angles[i];
  }
}

/// What a joint's DOFs do, in the clip's axes.
struct JointMove {
  Quat turn = Quat::Identity();
  Vec3 slide = Vec3::Zero();  // of its children, after the turn
};

JointMove move_of(const PlanJoint& joint, const Quat& rest, const double* angles) {
  JointMove move;
  for (const Dof& dof : joint.dofs) {
    const Vec3 axis = rotate(rest, dof.axis);
    const double value = *angles++;
    if (dof.type == DofType::kHinge) {
      move.turn = multiply(move.turn, Quat(Eigen::AngleAxisd(value, axis)));
    } else {
      move.slide += rotate(move.turn, axis) * value;
    }
  }
  move.slide = rotate(move.turn.conjugate(), move.slide);
  return move;
}

/// Adds the skeleton and says which joints have tracks. Returns each joint's world rotation at
/// rest.
std::vector<Quat> lay_out(const BodyPlan& plan, std::span<const int32_t> order, Clip& clip) {
  Skeleton& skeleton = clip.skeleton;
  std::vector<int32_t> places(order.size());
  std::vector<Quat> rests;
  for (int32_t place = 0; place < std::ssize(order); ++place) {
    const PlanJoint& joint = plan.joints[order[place]];
    places[order[place]] = place;
    const int32_t parent = place == 0 ? kNoJoint : places[joint.parent];
    const Quat above = place == 0 ? Quat::Identity() : rests[parent];
    rests.push_back(multiply(above, joint.rotation));
    skeleton.names.push_back(joint.name);
    skeleton.parents.push_back(parent);
    skeleton.offsets.push_back(rotate(above, joint.offset));
    for (const Vec3& site : end_sites_of(joint)) {
      skeleton.end_sites.push_back({place, rotate(rests.back(), site)});
    }
    const auto slides = [](const Dof& dof) { return dof.type == DofType::kSlide; };
    if (place == 0 || std::ranges::any_of(plan.joints[joint.parent].dofs, slides)) {
      clip.translated_joints.push_back(place);
    }
  }
  return rests;
}

}  // namespace

Clip clip_from_poses(const BodyPlan& plan, const Poses& poses, double frame_time) {
  check_clip_size(poses.frame_count, plan.joints.size(), frame_time);
  const std::vector<int32_t> order = clip_order(plan);
  Clip clip{.frame_count = poses.frame_count, .frame_time = frame_time};
  const std::vector<Quat> rests = lay_out(plan, order, clip);
  std::vector<size_t> first_dofs{0};
  for (const PlanJoint& joint : plan.joints) {
    first_dofs.push_back(first_dofs.back() + joint.dofs.size());
  }
  Pose pose = neutral_pose(plan);
  Pose next;
  std::vector<JointMove> moves(order.size());
  clip.rotations.reserve(poses.frame_count * order.size());
  for (size_t f = 0; f < poses.frame_count; ++f) {
    poses.read(f, next);
    hold_finite(next, pose);
    for (size_t i = 0; i < order.size(); ++i) {
      moves[i] =
          move_of(plan.joints[order[i]], rests[i], pose.angles.data() + first_dofs[order[i]]);
      clip.rotations.push_back(i == 0 ? multiply(pose.root_rotation, moves[i].turn)
                                      : moves[i].turn);
    }
    for (const int32_t i : clip.translated_joints) {
      const Vec3& offset = clip.skeleton.offsets[i];
      clip.translations.push_back(
          i == 0 ? Vec3(pose.root_position + rotate(pose.root_rotation, offset))
                 : Vec3(offset + moves[clip.skeleton.parents[i]].slide));
    }
  }
  check_and_normalise(clip);
  return clip;
}

}  // namespace marrow::ik
