#include "edit/gaze.h"
#include "play/bake.h"
#include "track_values.h"

namespace marrow::js {
namespace {

Value split_clip(Value source) {
  const Value list = new_list();
  for (const KeyTrack& track : read_tracks(source)) {
    list.push(new_object({{"node", track.node},
                          {"channel", static_cast<int>(track.channel)},
                          {"times", new_array(track.times)},
                          {"values", new_array(track.values)}}));
  }
  return list;
}

Value bake(Value source, Value standing, Value rest, Value options) {
  const Hierarchy nodes = Hierarchy::of(read_skeleton(standing, "bad-rig"),
                                        std::vector<float>(count(options, "morphCount")));
  const BakedClip baked = bake_clip(read_tracks(source), nodes, read_skeleton(rest, "bad-rig"),
                                    number(options, "duration"), optional_number(options, "fps"));
  const Value weights = new_list();
  for (const std::vector<double>& track : baked.weights) weights.push(new_array(track));
  return new_object({{"clip", new_clip(baked.clip)}, {"weights", weights}});
}

ByDirection<GazeRange> read_ranges(Value ranges) {
  ByDirection<GazeRange> result{};
  for (size_t way = 0; way < result.size(); ++way) {
    result[way] = {number(ranges.at(way), "degrees"), number(ranges.at(way), "output")};
  }
  return result;
}

Value gaze_of(Value rotations) {
  return new_array(gaze_from_rotations(read_array<Quat>(rotations)));
}

Value gaze_rotations(Value gaze) {
  return new_array(rotations_from_gaze(read_array<double>(gaze)));
}

Value gaze_weights(Value gaze, Value ranges) {
  const Value list = new_list();
  for (const auto& track : gaze_outputs(read_array<double>(gaze), read_ranges(ranges)))
    list.push(new_array(track));
  return list;
}

Value turn_eye(Value bones, int32_t eye, Value gaze, Value ranges, bool faces_minus_z) {
  return new_array(eye_rotations(read_bones(bones), eye, read_array<double>(gaze),
                                 read_ranges(ranges), faces_minus_z));
}

}  // namespace

EMSCRIPTEN_BINDINGS(tracks) {
  expose<split_clip>("splitClip");
  expose<bake>("bakeClip");
  expose<gaze_of>("gazeFromRotations");
  expose<gaze_rotations>("rotationsFromGaze");
  expose<gaze_weights>("gazeWeights");
  expose<turn_eye>("eyeRotations");
}

}  // namespace marrow::js
