#include "edit/reduce_keys.h"
#include "values.h"

namespace marrow::js {
namespace {

Value reduce(Value nodes, Value list, size_t frames, Value options) {
  std::vector<DenseTrack> tracks(length_of(list));
  for (size_t i = 0; i < tracks.size(); ++i) {
    tracks[i] = {static_cast<int32_t>(count(list.at(i), "node")),
                 static_cast<Channel>(count(list.at(i), "channel")),
                 read_array<float>(list.at(i)["values"])};
  }
  const ReducedKeys keys = reduce_keys(
      read_skeleton(nodes, "bad-rig"), tracks, frames,
      {number(options, "tolerance"), number(options, "shell"), options["quantises"].is_true()});
  const Value timelines = new_list();
  for (const Timeline& timeline : keys.timelines) timelines.push(new_array(timeline));
  const Value reduced = new_list();
  for (const ReducedTrack& track : keys.tracks) {
    reduced.push(new_object({{"timeline", static_cast<double>(track.timeline)},
                             {"isQuantised", track.precision > 0 ? 1.0 : 0.0},
                             {"words", new_array(track.words)}}));
  }
  return new_object({{"timelines", timelines}, {"tracks", reduced}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(keys) { expose<reduce>("reduceKeys"); }

}  // namespace marrow::js
