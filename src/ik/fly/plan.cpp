#include "ik/fly/plan.h"

#include <algorithm>

#include "ik/fly/chain_size.h"
#include "ik/fly/leg_size.h"
#include "ik/fly/registration.h"
#include "ik/json.h"

namespace marrow::fly {
namespace {

using ik::Json;
using ik::json_text;

constexpr int32_t kRootJoint = 0;

Json json_of(const Vec3& vector) { return {vector.x(), vector.y(), vector.z()}; }

/// `point` is null for a joint that nothing tracks.
ik::PlanJoint& add_joint(ik::BodyPlan& plan, const std::string& name, int32_t parent,
                         const Vec3& offset, const Json& point, const std::string& limb) {
  plan.joints.push_back({.name = name, .parent = parent, .offset = offset});
  plan.joints.back().extensions = {{"x-deeperfly-point", json_text(point)},
                                   {"x-deeperfly-branch", json_text(limb)}};
  return plan.joints.back();
}

ik::Dof dof_of(const Hinge& hinge) {
  return {.axis = hinge.axis,
          .neutral = hinge.neutral,
          .lower = hinge.lower,
          .upper = hinge.upper,
          .extensions = {{"x-deeperfly-angle", json_text(hinge.angle)}}};
}

void add_leg(ik::BodyPlan& plan, const Model& model, const Leg& leg, const LegSize& size) {
  for (size_t j = 0; j < leg.joints.size(); ++j) {
    const std::string& name = model.point_names[leg.joints[j].point];
    const Vec3 offset = j == 0 ? size.origin : Vec3(model.rest_axis * size.lengths[j]);
    if (!offset.allFinite()) {
      fail("bad-pack",
           {quote(name), " was never seen, and the mesh's kp_neutral does not have it. ",
            "Leave out the leg ", quote(leg.name), "."});
    }
    const int32_t parent = j == 0 ? kRootJoint : std::ssize(plan.joints) - 1;
    ik::PlanJoint& joint = add_joint(plan, name, parent, offset, name, leg.name);
    joint.rotation = leg.joints[j].rotation;
    for (const Hinge& hinge : leg.joints[j].hinges) joint.dofs.push_back(dof_of(hinge));
    if (j == 0 && !size.is_placed) joint.extensions["x-marrow-unplaced"] = "true";
  }
}

void add_chain(ik::BodyPlan& plan, const Model& model, const Chain& chain, const ChainSize& size) {
  const int32_t first = std::ssize(plan.joints);
  const auto hang = [&](const std::string& name, const Json& point, const Vec3& rest,
                        size_t depth) -> ik::PlanJoint& {
    if (depth == 0) {
      return add_joint(plan, name, kRootJoint, size.transform(chain) * rest, point, chain.name);
    }
    const Vec3 offset = size.scale * (rest - chain.hinges[depth - 1].pivot);
    return add_joint(plan, name, first + depth - 1, offset, point, chain.name);
  };
  for (size_t i = 0; i < chain.hinges.size(); ++i) {
    const Hinge& hinge = chain.hinges[i];
    hang(hinge.angle, nullptr, hinge.pivot, i).dofs = {dof_of(hinge)};
  }
  for (const Marker& marker : chain.markers) {
    const std::string& name = model.point_names[marker.point];
    ik::Extensions& notes = hang(name, name, marker.rest, marker.depth).extensions;
    if (marker.is_base) notes["x-deeperfly-base"] = "true";
    if (marker.is_approximate) notes["x-marrow-approximate"] = "true";
  }
}

std::string root_name(const Model& model) {
  std::string name = "thorax";
  while (std::ranges::find(model.point_names, name) != model.point_names.end()) name += '_';
  return name;
}

Json json_of(const Similarity& placed) {
  const auto row = [&](int r) { return json_of(Vec3(placed.rotation.row(r))); };
  return {{"rot", {row(0), row(1), row(2)}},
          {"scale", placed.scale},
          {"trans", json_of(placed.translation)}};
}

}  // namespace

ik::BodyPlan plan_recording(const Model& model, Tracks tracks, const PlanOptions& options,
                            Warnings& warnings) {
  const Similarity placed = register_tracks(model, options.free_body, tracks, warnings);
  ik::BodyPlan plan{.fixed_base = !options.free_body};
  add_joint(plan, root_name(model), kNoJoint, Vec3::Zero(), nullptr, "");
  const std::vector<LegSize> legs = measure_legs(model, tracks, options.mirror_lengths, warnings);
  for (size_t i = 0; i < legs.size(); ++i) add_leg(plan, model, model.legs[i], legs[i]);
  Json scales = Json::object();
  Json shifts = Json::object();
  for (const Chain& chain : model.chains) {
    const ChainSize size = measure_chain(chain, tracks, warnings);
    add_chain(plan, model, chain, size);
    scales[chain.name] = size.scale;
    if (size.shift) shifts[chain.name] = json_of(*size.shift);
  }
  plan.extensions["x-deeperfly"] = json_text({{"template", model.name},
                                              {"chain_scales", scales},
                                              {"chain_offsets", shifts},
                                              {"body_sim", json_of(placed)}});
  ik::check_and_normalise(plan);
  return plan;
}

}  // namespace marrow::fly
