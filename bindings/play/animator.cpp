#include <array>

#include "core/skin_resource.h"
#include "mesh/morphs.h"
#include "play/crowd.h"
#include "track_values.h"

namespace marrow::js {
namespace {

/// The seconds to advance by, then a stride's x, z and turn. As arguments and results, fractions
/// would each cost JavaScript an allocation.
std::array<double, 4> step;

struct AnimatorResource : Resource {
  AnimatorResource(Value nodes, Value palette, size_t members)
      : animator(Hierarchy::of(read_skeleton(nodes, "bad-rig"),
                               read_array<float>(nodes["restWeights"]))),
        crowd(animator, read_array<uint32_t>(palette["nodes"]),
              read_matrices(palette["bindInverses"]), members) {}

  Animator animator;
  Crowd crowd;
};

class MorphedSkin : public SkinResource {
 public:
  MorphedSkin(const Character& character, std::vector<MorphTarget> targets)
      : SkinResource(character.bones.size()),
        weights(targets.size()),
        skin_(character.mesh, matrices.size(),
              morph_classes(targets, character.mesh.vertex_count())),
        morphs_(std::move(targets), skin_) {}

  Skin& skin() override { return skin_; }
  Palette palette() override {
    morphs_.apply(weights, skin_);
    return matrices;
  }

  std::vector<float> weights;

 private:
  Skin skin_;
  Morphs morphs_;
};

Animator& animator_at(Address address) { return resource_at<AnimatorResource>(address).animator; }
Crowd& crowd_at(Address address) { return resource_at<AnimatorResource>(address).crowd; }
Layer& layer_at(Address address, size_t layer) { return animator_at(address).layers().at(layer); }

Value step_view() { return view(std::span(step)); }

size_t add_clip(Address address, Value source, double duration, bool holds_differences) {
  return animator_at(address).add_clip(read_tracks(source), duration, holds_differences);
}

void remove_clip(Address address, size_t id) { animator_at(address).remove_clip(id); }

size_t add_layer(Address address, Value mask, bool additive) {
  std::vector<Layer>& layers = animator_at(address).layers();
  layers.emplace_back().mask = read_array<float>(mask);
  layers.back().additive = additive;
  return layers.size() - 1;
}

void play_clip(Address address, size_t layer, size_t clip, Value options) {
  Playhead playhead(animator_at(address).clip(clip), static_cast<Loop>(count(options, "loop")),
                    static_cast<RootMotion>(count(options, "rootMotion")));
  playhead.speed = number(options, "speed");
  playhead.seek(number(options, "time"));
  layer_at(address, layer).play(std::move(playhead), number(options, "fade"));
}

void stop_layer(Address address, size_t layer, double fade) { layer_at(address, layer).stop(fade); }

enum class Setting : uint8_t { kWeight, kTime, kSpeed, kFinished };

double layer_setting(Address address, size_t index, int setting) {
  Layer& layer = layer_at(address, index);
  const Playhead* playhead = layer.current();
  switch (static_cast<Setting>(setting)) {
    case Setting::kWeight:
      return layer.weight;
    case Setting::kTime:
      return playhead ? playhead->time() : 0;
    case Setting::kSpeed:
      return playhead ? playhead->speed : 0;
    default:
      return !playhead || playhead->finished() ? 1 : 0;
  }
}

void set_layer_setting(Address address, size_t index, int which, double value) {
  Layer& layer = layer_at(address, index);
  Playhead* playhead = layer.current();
  const auto setting = static_cast<Setting>(which);
  if (setting == Setting::kWeight) layer.weight = value;
  if (setting == Setting::kTime && playhead) playhead->seek(value);
  if (setting == Setting::kSpeed && playhead) playhead->speed = value;
}

Address create_animator(Value nodes, Value palette, size_t members) {
  return adopt(std::make_unique<AnimatorResource>(nodes, palette, members));
}

Value pose_view(Address address) {
  const auto slots = animator_at(address).pose().slots();
  return view_of_scalars(reinterpret_cast<const float*>(slots.data()), slots.size() * 4);
}

Value changes_view(Address address) { return view(animator_at(address).changed()); }

void update(Address address, bool moves_placement) {
  const Stride stride = animator_at(address).update(step[0]);
  if (moves_placement) crowd_at(address).move(0, stride);
  step = {0, stride.travel.x(), stride.travel.z(), stride.turn};
}

void take_pose(Address address) { crowd_at(address).take_pose(0); }

Value worlds_view(Address address) { return view(crowd_at(address).take_pose(0)); }

Value placements_view(Address address) {
  const auto placements = crowd_at(address).placements();
  return view_of_scalars(placements[0].data(), placements.size() * 16);
}

Value palette_view(Address address) { return view(crowd_at(address).matrices()); }

void update_members(Address address, size_t members) { crowd_at(address).update(members, step[0]); }

Address create_morphed_skin(Value value) {
  const Character character = read_character(value);
  check_character(character);
  return adopt(std::make_unique<MorphedSkin>(character, morph_targets(character)));
}

Value weights_view(Address address) {
  return view(std::span(resource_at<MorphedSkin>(address).weights));
}

}  // namespace

EMSCRIPTEN_BINDINGS(animator) {
  expose<step_view>("step");
  expose<add_clip>("addClip");
  expose<remove_clip>("removeClip");
  expose<add_layer>("addLayer");
  expose<play_clip>("playClip");
  expose<stop_layer>("stopLayer");
  expose<layer_setting>("layerSetting");
  expose<set_layer_setting>("setLayerSetting");
  expose<create_animator>("createAnimator");
  expose<pose_view>("poseView");
  expose<changes_view>("changesView");
  expose<update>("update");
  expose<take_pose>("takePose");
  expose<worlds_view>("worldsView");
  expose<placements_view>("placementsView");
  expose<palette_view>("paletteView");
  expose<update_members>("updateMembers");
  expose<create_morphed_skin>("createMorphedSkin");
  expose<weights_view>("morphWeightsView");
}

}  // namespace marrow::js
