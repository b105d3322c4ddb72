#include <array>

#include "play/crowd.h"
#include "play/player.h"
#include "play/track_values.h"

namespace marrow::js {
namespace {

/// The seconds to advance by, then a stride's x, z and turn. As arguments and results, fractions
/// would each cost JavaScript an allocation.
std::array<double, 4> step;

/// What a player and a crowd share. A crowd has a layer for each member.
struct Animator : Resource {
  explicit Animator(Value hierarchy) : nodes(read_hierarchy(hierarchy)) {}

  Hierarchy nodes;
  std::vector<std::shared_ptr<const BoundClip>> clips;
  std::vector<Layer> layers;
};

struct PlayerResource : Animator {
  using Animator::Animator;

  Player player{nodes};
};

struct CrowdResource : Animator {
  CrowdResource(Value hierarchy, Value bones, size_t capacity)
      : Animator(hierarchy),
        crowd(nodes, read_array<uint32_t>(bones["nodes"]), read_matrices(bones["bindInverses"]),
              capacity) {
    layers.resize(capacity);
  }

  Crowd crowd;
};

Layer& layer_at(Address address, size_t layer) {
  return resource_at<Animator>(address).layers.at(layer);
}

Value step_view() { return view(std::span(step)); }

size_t add_clip(Address address, Value source, double duration, bool holds_differences) {
  auto& animator = resource_at<Animator>(address);
  auto clip = std::make_shared<const BoundClip>(read_tracks(source), duration, holds_differences,
                                                animator.nodes);
  size_t id = 0;
  while (id < animator.clips.size() && animator.clips[id]) ++id;
  if (id == animator.clips.size()) animator.clips.emplace_back();
  animator.clips[id] = std::move(clip);
  return id;
}

void remove_clip(Address address, size_t id) {
  auto& animator = resource_at<Animator>(address);
  for (Layer& layer : animator.layers) layer.remove(*animator.clips.at(id));
  animator.clips.at(id).reset();
}

size_t add_layer(Address address, Value mask, bool additive) {
  std::vector<Layer>& layers = resource_at<Animator>(address).layers;
  layers.emplace_back().mask = read_array<float>(mask);
  layers.back().additive = additive;
  return layers.size() - 1;
}

void play_clip(Address address, size_t layer, size_t clip, Value options) {
  Playhead playhead(resource_at<Animator>(address).clips.at(clip),
                    static_cast<Loop>(count(options, "loop")),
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

Address create_player(Value nodes) { return adopt(std::make_unique<PlayerResource>(nodes)); }

Value player_pose(Address address) {
  const auto slots = resource_at<PlayerResource>(address).player.pose().slots();
  return view_of_scalars(reinterpret_cast<const float*>(slots.data()), slots.size() * 4);
}

Value player_changes(Address address) {
  return view(resource_at<PlayerResource>(address).player.changed());
}

void update_player(Address address) {
  auto& resource = resource_at<PlayerResource>(address);
  const Stride stride = resource.player.update(resource.layers, step[0]);
  step = {0, stride.travel.x(), stride.travel.z(), stride.turn};
}

Address create_crowd(Value nodes, Value bones, size_t capacity) {
  return adopt(std::make_unique<CrowdResource>(nodes, bones, capacity));
}

Value crowd_placements(Address address) {
  const auto placements = resource_at<CrowdResource>(address).crowd.placements();
  return view_of_scalars(placements[0].data(), placements.size() * 16);
}

Value crowd_matrices(Address address) {
  return view(resource_at<CrowdResource>(address).crowd.matrices());
}

void update_crowd(Address address, size_t members) {
  auto& resource = resource_at<CrowdResource>(address);
  resource.crowd.update(std::span(resource.layers).first(members), step[0]);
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
  expose<create_player>("createPlayer");
  expose<player_pose>("playerPose");
  expose<player_changes>("playerChanges");
  expose<update_player>("updatePlayer");
  expose<create_crowd>("createCrowd");
  expose<crowd_placements>("crowdPlacements");
  expose<crowd_matrices>("crowdMatrices");
  expose<update_crowd>("updateCrowd");
}

}  // namespace marrow::js
