// One character: its pose, its IK and its matrices.
#include "play/foot_placer.h"
#include "play/look_at.h"
#include "resources.h"

namespace marrow::js {
namespace {

/// A point in the world, and the weight of the IK that goes by it.
struct Goal {
  Vec3 point = Vec3::Zero();
  double weight = 0;
};

struct CharacterResource : AnimatorResource {
  CharacterResource(Address armature, Value raw_palette)
      : AnimatorResource(armature, raw_palette), matrices(palette.size()) {}

  [[nodiscard]] Affine placed() const { return Affine(placement.topRows<3>()); }

  Eigen::Matrix4d placement = Eigen::Matrix4d::Identity();
  std::vector<simd::Matrix> matrices;
  FootPlacer feet;
  Goal floor;
  Goal look;
  std::array<Goal, 2> hands;
};

CharacterResource& character_at(Address address) { return resource_at<CharacterResource>(address); }

Address create_character(Address armature, Value palette) {
  return adopt(std::make_unique<CharacterResource>(armature, palette));
}

Value character_views(Address address) {
  CharacterResource& self = character_at(address);
  Animator& animator = self.animator;
  animator.take_new_weights();
  const auto goal = [](const Goal& each) { return view_of_scalars(each.point.data(), 4); };
  return new_object({{"pose", view(animator.pose().slots())},
                     {"rest", view(animator.rest().slots())},
                     {"driven", view(animator.driven())},
                     {"rowLength", animator.pose().row_length()},
                     {"placement", view_of_scalars(self.placement.data(), 16)},
                     {"worlds", view(animator.last_worlds())},
                     {"palette", view(std::span(self.matrices))},
                     {"probes", view(std::span<Vec3>(self.feet.probes))},
                     {"floor", goal(self.floor)},
                     {"look", goal(self.look)},
                     {"leftHand", goal(self.hands[0])},
                     {"rightHand", goal(self.hands[1])}});
}

/// Returns whether there are events.
bool advance_character(Address address, bool moves_placement) {
  CharacterResource& self = character_at(address);
  const Stride stride = self.animator.advance(0, exchange.seconds[0]).stride;
  exchange.stride = {stride.x, stride.z, stride.turn};
  if (moves_placement) stride.move(self.placement);
  self.animator.blend(0);
  self.animator.pose_stand_ins();
  return !self.animator.events.events.empty();
}

void probe_ground(Address address, int32_t anchor, bool afresh) {
  CharacterResource& self = character_at(address);
  if (afresh) self.feet.forget();
  self.feet.probe({self.animator, self.placed(), anchor}, self.animator.armature().body(),
                  self.floor.point, exchange.seconds[0]);
}

void solve_ik(Address address, int32_t anchor) {
  CharacterResource& self = character_at(address);
  const Anatomy& body = self.animator.armature().body();
  PosedNodes nodes(self.animator, self.placed(), anchor);
  if (self.floor.weight > 0) self.feet.place(nodes, body, self.floor.weight);
  if (self.look.weight > 0) look_at(nodes, body, self.look.point, self.look.weight);
  for (size_t side = 0; side < 2; ++side) {
    const auto& [point, weight] = self.hands[side];
    if (weight > 0) nodes.reach_towards(body.arms[side], point, weight);
  }
  self.animator.pose_stand_ins();
}

void take_matrices(Address address, int32_t anchor) {
  CharacterResource& self = character_at(address);
  self.palette.fill(self.animator, self.placement, anchor, self.matrices);
}

}  // namespace

EMSCRIPTEN_BINDINGS(animator) {
  expose<create_character>("createCharacter");
  expose<character_views>("characterViews");
  expose<advance_character>("advanceCharacter");
  expose<probe_ground>("probeGround");
  expose<solve_ik>("solveIk");
  expose<take_matrices>("takeMatrices");
}

}  // namespace marrow::js
