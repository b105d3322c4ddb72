#include "track_values.h"

#include "model/match_joints.h"

namespace marrow::js {

std::vector<KeyTrack> read_tracks(Value source) {
  std::vector<KeyTrack> tracks;
  if (!source["clip"].is_undefined()) {
    tracks = tracks_of(read_clip(source["clip"]), read_array<int32_t>(source["nodeOfJoint"]),
                       read_array<Vec3>(source["nodeScales"]));
  }
  const Value list = source["tracks"];
  for (size_t i = 0; i < length_of(list); ++i) {
    const Value raw = list.at(i);
    KeyTrack track{read_string(raw["name"]),
                   static_cast<uint32_t>(count(raw, "node")),
                   static_cast<Channel>(count(raw, "channel")),
                   raw["stepped"].is_true(),
                   read_array<float>(raw["times"]),
                   read_array<float>(raw["values"])};
    track.is_choice = raw["isChoice"].is_true();
    if (raw["cubic"].is_true()) straighten_spline(track);
    if (!raw["columns"].is_undefined())
      track = weight_column(track, count(raw, "column"), count(raw, "columns"));
    tracks.push_back(std::move(track));
  }
  return tracks;
}

Value match_clip(Value clip, Value target) {
  const JointMatch match =
      match_joints(read_clip(clip), read_skeleton(target, "bad-rig"),
                   {read_strings(target["aliases"]), read_array<uint8_t>(target["isBone"])});
  return new_object({{"nodes", new_array(match.nodes)}, {"fit", static_cast<int>(match.fit)}});
}

}  // namespace marrow::js
