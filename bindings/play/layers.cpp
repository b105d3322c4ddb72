#include "base/limits.h"
#include "resources.h"

namespace marrow::js {

Exchange exchange;

namespace {

constexpr std::array kEventNames{"finished", "loop", "marker", "footstep", "returned"};

/// `member` and `layer` are as add_layer was given them.
Layer& layer_at(Address address, size_t member, uint32_t layer) {
  std::vector<Layer>& layers = animator_at(address).members.at(member).layers;
  return layers.at(std::ranges::find(layers, layer, &Layer::id) - layers.begin());
}

Value exchange_views() {
  return new_object({{"seconds", view(std::span<double>(exchange.seconds))},
                     {"value", view(std::span<double>(exchange.value))},
                     {"stride", view(std::span<double>(exchange.stride))},
                     {"time", view(std::span<double>(exchange.time))},
                     {"speed", view(std::span<double>(exchange.speed))},
                     {"progress", view(std::span<double>(exchange.progress))}});
}

void add_layer(Address address, size_t member, uint32_t layer, Value options) {
  animator_at(address).add_layer(member, layer, read_array<float>(options["mask"])).additive =
      options["additive"].is_true();
}

void remove_layer(Address address, size_t member, uint32_t layer) {
  std::erase_if(animator_at(address).members.at(member).layers,
                [&](const Layer& each) { return each.id == layer; });
}

Action read_action(Value raw, bool hears_steps) {
  Action action{.id = static_cast<uint32_t>(count(raw, "id")),
                .speed = number(raw, "speed"),
                .return_fade = optional_number(raw, "returnFade")};
  const std::vector<double> addresses = read_array<double>(raw["clips"]);
  const std::vector<double> weights = read_array<double>(raw["weights"]);
  const auto root_motion = static_cast<RootMotion>(count(raw, "rootMotion"));
  action.clips.reserve(addresses.size());
  for (size_t i = 0; i < addresses.size(); ++i) {
    const auto& clip = resource_at<ClipResource>(static_cast<Address>(addresses[i])).clip;
    if (hears_steps) clip->gait();
    Playhead playhead(clip, static_cast<Loop>(count(raw, "loop")), root_motion,
                      number(raw, "repetitions"));
    playhead.seek(
        optional_number(raw, "time").value_or(action.speed < 0 ? playhead.duration() : 0));
    action.clips.push_back({std::move(playhead), weights.empty() ? 1 : weights[i]});
  }
  if (raw["points"].is_undefined()) return action;
  check_limit(static_cast<double>(addresses.size()), limits::kBlendClips, "the clips of a blend");
  action.place_clips(read_array<Vec2>(raw["points"]));
  return action;
}

/// With `inertial`, the change is made at once and the fade hides it.
void transition(Address address, size_t member, Value raw, FunctionRef<void(double)> change) {
  const double fade = number(raw, "fade");
  if (!raw["inertial"].is_true() || fade == 0) return change(fade);
  animator_at(address).change_inertially(member, fade, [&] { change(0); });
}

/// A blend starts at `value`. Returns where its clips stand.
Value play(Address address, size_t member, uint32_t layer, Value raw) {
  const uint32_t wanted = animator_at(address).events.wanted;
  Action action = read_action(raw, (wanted & bit_of(EventKind::kFootstep)) != 0);
  const Value points = action.blend ? new_array(action.blend->points) : Value();
  if (action.blend) action.blend->wanted = {exchange.value[0], exchange.value[1]};
  transition(address, member, raw, [&](double fade) {
    layer_at(address, member, layer)
        .play(std::move(action), fade, static_cast<Sync>(count(raw, "sync")));
  });
  return points;
}

void stop(Address address, size_t member, uint32_t layer, Value raw) {
  transition(address, member, raw,
             [&](double fade) { layer_at(address, member, layer).stop(fade); });
}

/// Fills the exchange, and returns whether the layer has finished.
bool read_layer(Address address, size_t member, uint32_t layer) {
  const Action* action = layer_at(address, member, layer).current();
  exchange.time[0] = action ? action->heaviest().playhead.time() : 0;
  exchange.speed[0] = action ? action->speed : 0;
  exchange.progress[0] = action ? action->progress : 0;
  return !action || action->finished();
}

uint32_t heaviest_clip(Address address, size_t member, uint32_t layer) {
  const Action* action = layer_at(address, member, layer).current();
  return action ? &action->heaviest() - action->clips.data() : 0;
}

/// `value` is the weight, and whether it is paused.
void set_layer(Address address, size_t member, uint32_t layer) {
  Layer& found = layer_at(address, member, layer);
  found.weight = static_cast<float>(exchange.value[0]);
  found.paused = exchange.value[1] != 0;
}

void seek(Address address, size_t member, uint32_t layer) {
  layer_at(address, member, layer).seek(exchange.time[0]);
}

void set_speed(Address address, size_t member, uint32_t layer) {
  if (Action* action = layer_at(address, member, layer).current())
    action->speed = exchange.speed[0];
}

/// Moves a blend to `value`, over `seconds`. Without a blend, `value` is a clip and its weight.
void steer(Address address, size_t member, uint32_t layer, uint32_t action_id) {
  Action* action = layer_at(address, member, layer).find(action_id);
  const auto [x, y] = exchange.value;
  if (!action) return;
  if (action->blend) return action->steer({x, y}, exchange.seconds[0]);
  action->clips.at(static_cast<size_t>(x)).weight = y;
}

void forget(Address address, Address clip) {
  animator_at(address).remove(*resource_at<ClipResource>(clip).clip);
}

void listen(Address address, Value names) {
  uint32_t wanted = 0;
  for (const std::string& name : read_strings(names))
    wanted |= 1U << (std::ranges::find(kEventNames, name) - kEventNames.begin());
  animator_at(address).listen(wanted);
}

Value take_events(Address address) {
  std::vector<PlayEvent>& events = animator_at(address).events.events;
  const Value list = new_list();
  for (const PlayEvent& event : events) {
    list.push(new_object({{"type", new_string(kEventNames[static_cast<size_t>(event.kind)])},
                          {"index", event.index},
                          {"clip", event.clip},
                          {"layer", event.layer}}));
  }
  events.clear();
  return list;
}

}  // namespace

EMSCRIPTEN_BINDINGS(layers) {
  expose<exchange_views>("exchangeViews");
  expose<add_layer>("addLayer");
  expose<remove_layer>("removeLayer");
  expose<play>("play");
  expose<stop>("stop");
  expose<read_layer>("readLayer");
  expose<heaviest_clip>("heaviestClip");
  expose<set_layer>("setLayer");
  expose<seek>("seek");
  expose<set_speed>("setSpeed");
  expose<steer>("steer");
  expose<forget>("forget");
  expose<listen>("listen");
  expose<take_events>("takeEvents");
}

}  // namespace marrow::js
