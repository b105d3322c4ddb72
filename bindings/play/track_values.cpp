#include "play/track_values.h"

#include "play/bake.h"
#include "retarget/rest_pose.h"
#include "values.h"

namespace marrow::js {

Hierarchy read_hierarchy(Value nodes) {
  std::vector<int32_t> parents = read_array<int32_t>(nodes["parents"]);
  check_parents(parents, "bad-rig");
  const std::vector<Vec3> translations = read_array<Vec3>(nodes["translations"]);
  const std::vector<Quat> rotations = read_array<Quat>(nodes["rotations"]);
  const std::vector<Vec3> scales = read_array<Vec3>(nodes["scales"]);
  LocalPose rest(parents.size());
  for (size_t i = 0; i < parents.size(); ++i)
    rest.set(i, {translations[i], rotations[i], scales[i]});
  return {std::move(parents), std::move(rest)};
}

std::vector<KeyTrack> read_tracks(Value source) {
  const Value list = source["tracks"];
  if (list.is_undefined()) {
    return tracks_of(read_clip(source["clip"]), read_array<int32_t>(source["nodeOfJoint"]));
  }
  std::vector<KeyTrack> tracks(length_of(list));
  for (size_t i = 0; i < tracks.size(); ++i) {
    const Value track = list.at(i);
    tracks[i] = {read_string(track["name"]),
                 static_cast<uint32_t>(count(track, "node")),
                 static_cast<Channel>(count(track, "channel")),
                 track["stepped"].is_true(),
                 read_array<float>(track["times"]),
                 read_array<float>(track["values"])};
  }
  return tracks;
}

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

Value bake(Value source, Value nodes, size_t frame_count, double frame_time, bool world_axes) {
  const Hierarchy hierarchy = read_hierarchy(nodes);
  Clip clip = bake_clip(read_tracks(source), hierarchy, frame_count, frame_time);
  if (world_axes) {
    std::vector<Trs> rest(hierarchy.size());
    for (size_t node = 0; node < rest.size(); ++node) rest[node] = hierarchy.rest.trs(node);
    set_rest_pose(clip, rest);
  }
  return new_clip(clip);
}

}  // namespace

EMSCRIPTEN_BINDINGS(tracks) {
  expose<split_clip>("splitClip");
  expose<bake>("bakeClip");
}

}  // namespace marrow::js
