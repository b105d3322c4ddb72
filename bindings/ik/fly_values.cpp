#include "fly_values.h"

#include "base/limits.h"

namespace marrow::js {
namespace {

fly::Hinge read_fly_hinge(Value hinge) {
  return {read_string(hinge["angle"]), read_vec3(hinge["axis"]), number(hinge, "lower"),
          number(hinge, "upper"),      number(hinge, "neutral"), read_vec3(hinge["pivot"])};
}

fly::LegJoint read_fly_joint(Value joint) {
  return {count(joint, "point"), read_array<Quat>(joint["rotation"]).at(0),
          read_vec3(joint["rest"]), read_each(joint["hinges"], read_fly_hinge)};
}

fly::Leg read_fly_leg(Value leg) {
  fly::Leg read{read_string(leg["name"]), read_each(leg["joints"], read_fly_joint)};
  if (!leg["mirror"].is_undefined()) read.mirror = count(leg, "mirror");
  return read;
}

fly::Marker read_fly_marker(Value marker) {
  return {count(marker, "point"), read_vec3(marker["rest"]), count(marker, "depth"),
          marker["base"].is_true(), marker["approximate"].is_true()};
}

fly::Anchor read_fly_anchor(Value anchor) {
  return {count(anchor, "point"), read_vec3(anchor["rest"])};
}

}  // namespace

fly::Chain read_fly_chain(Value chain) {
  return {read_string(chain["name"]), read_each(chain["hinges"], read_fly_hinge),
          read_each(chain["markers"], read_fly_marker)};
}

fly::Model read_fly_model(Value model) {
  return {read_string(model["name"]),
          read_strings(model["pointNames"]),
          read_vec3(model["restAxis"]),
          read_each(model["anchors"], read_fly_anchor),
          read_each(model["legs"], read_fly_leg),
          read_each(model["chains"], read_fly_chain)};
}

fly::Keypoints read_recording(Value recording) {
  const size_t frames = count(recording, "frameCount");
  const size_t points = count(recording, "pointCount");
  check_limit(frames, limits::kFrames, "the frame count");
  check_limit(static_cast<double>(frames) * points, limits::kJointSamples, "frames times points");
  const fly::Keypoints raw{{frames, points, read_array<Vec3>(recording["points"])},
                           read_array<double>(recording["weights"]),
                           read_array<uint8_t>(recording["absent"])};
  // A getter may have emptied the array since it was checked.
  if (raw.tracks.positions.size() != frames * points) {
    fail("bad-argument", {"recording.points was transferred away."});
  }
  return fly::select_points(raw, read_array<int32_t>(recording["columns"]));
}

}  // namespace marrow::js
