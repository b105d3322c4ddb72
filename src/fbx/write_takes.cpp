#include <algorithm>
#include <cmath>

#include "fbx/conventions.h"
#include "fbx/write_parts.h"

namespace marrow::fbx {
namespace {

// Up to this sine of the middle angle, the other two turn at most three times as fast as the bone.
constexpr double kSafeSine = 0.94;
constexpr int32_t kLinearKeys = 0x4;
constexpr double kStillRadians = 1e-6;

Quat rotation_at(const WrittenNodes& layout, const Clip& clip, size_t bone, size_t frame) {
  return layout.local(bone, {.rotation = clip.rotations_at(frame)[bone]}).rotation;
}

int64_t tick_of(const Clip& clip, size_t frame) {
  return std::llround(static_cast<double>(frame) * clip.frame_time * kTicksPerSecond);
}

std::vector<int64_t> key_times(const Clip& clip) {
  std::vector<int64_t> times(clip.frame_count);
  for (size_t frame = 0; frame < times.size(); ++frame) times[frame] = tick_of(clip, frame);
  return times;
}

bool is_in(const Clip& clip, int32_t bone) {
  return bone != kNoJoint && static_cast<size_t>(bone) < clip.skeleton.size();
}

/// A joint's translation or scale, where only `joints` have a track among `values`.
Vec3 tracked(std::span<const int32_t> joints, std::span<const Vec3> values, int32_t joint,
             size_t frame, const Vec3& rest) {
  const auto found = std::ranges::lower_bound(joints, joint);
  if (found == joints.end() || *found != joint) return rest;
  return values[frame * joints.size() + (found - joints.begin())];
}

/// Every take keys what any take moves, so that no pose is left over from the one before.
struct Keyed {
  bool translation = false;
  bool rotation = false;
  bool scale = false;
};

Keyed keyed_of(const Writing& writing, const WrittenNode& node) {
  Keyed keyed{.rotation = node.kind == WrittenNode::kLimb};
  for (const Take& take : writing.scene.takes) {
    const Clip& clip = take.clip;
    if (!is_in(clip, node.bone)) continue;
    keyed.translation |= std::ranges::binary_search(clip.translated_joints, node.bone);
    keyed.scale |= std::ranges::binary_search(clip.scaled_joints, node.bone);
    for (size_t frame = 0; frame < clip.frame_count && !keyed.rotation; ++frame) {
      const Quat rotation = rotation_at(writing.layout, clip, node.bone, frame);
      keyed.rotation = rotation.angularDistance(node.saved.rotation) > kStillRadians;
    }
  }
  return keyed;
}

class TakeWriter {
 public:
  TakeWriter(Writing& writing, const Take& take)
      : writing_(writing),
        out_(writing.out),
        take_(take),
        clip_(take.clip),
        times_(key_times(clip_)) {
    const Id stack = out_.object("AnimationStack", take.name, "AnimStack", "", [&] {
      out_.properties([&] {
        for (const char* start : {"LocalStart", "ReferenceStart"}) out_.time(start, 0);
        for (const char* stop : {"LocalStop", "ReferenceStop"}) out_.time(stop, last_tick(clip_));
        if (!take.notes.empty()) out_.text(kNotesProperty, take.notes, "U");
      });
    });
    layer_ = out_.object("AnimationLayer", take.name, "AnimLayer", "", [] {});
    out_.connect(layer_, stack);
  }

  void write_node(size_t index, const Keyed& keyed) {
    const WrittenNode& node = writing_.layout.nodes[index];
    if (!is_in(clip_, node.bone)) return;
    const Trs rest = clip_.skeleton.rest(node.bone);
    const EulerOrder order = kRotationOrders[writing_.rotation_orders[index]];
    Vec3 angles = euler_near(node.saved.rotation, order, Vec3::Zero());
    std::array<std::vector<Vec3>, 3> values;
    for (size_t frame = 0; frame < clip_.frame_count; ++frame) {
      const Trs local = writing_.layout.local(
          node.bone,
          {tracked(clip_.translated_joints, clip_.translations, node.bone, frame, rest.translation),
           clip_.rotations_at(frame)[node.bone],
           tracked(clip_.scaled_joints, clip_.scales, node.bone, frame, rest.scale)});
      values[0].push_back(local.translation);
      values[1].push_back(angles = euler_near(local.rotation, order, angles));
      values[2].push_back(local.scale);
    }
    const Id model = writing_.models[index];
    if (keyed.translation) write_vector("T", "Lcl Translation", model, values[0]);
    if (keyed.rotation) write_vector("R", "Lcl Rotation", model, values[1]);
    if (keyed.scale) write_vector("S", "Lcl Scaling", model, values[2]);
  }

  void write_morphs() {
    for (const auto& [morph, weights] : take_.morphs) {
      if (writing_.channels.at(morph) == 0) continue;
      std::vector<float> percents;
      percents.reserve(clip_.frame_count);
      for (size_t frame = 0; frame < clip_.frame_count; ++frame)
        percents.push_back(static_cast<float>(weights.at(frame) * kPercent));
      const Id node = curve_node("DeformPercent", "DeformPercent", writing_.channels[morph],
                                 [&] { out_.animatable("d|DeformPercent", percents[0]); });
      write_curve(node, "d|DeformPercent", percents);
    }
  }

 private:
  Id curve_node(const char* name, const char* property, Id target,
                FunctionRef<void()> write_defaults) {
    const Id node = out_.object("AnimationCurveNode", name, "AnimCurveNode", "",
                                [&] { out_.properties(write_defaults); });
    out_.connect(node, layer_);
    out_.connect(node, target, property);
    return node;
  }

  void write_vector(const char* name, const char* property, Id model,
                    std::span<const Vec3> values) {
    constexpr std::array<const char*, 3> kAxes{"d|X", "d|Y", "d|Z"};
    const Id node = curve_node(name, property, model, [&] {
      for (size_t axis = 0; axis < kAxes.size(); ++axis)
        out_.animatable(kAxes[axis], values[0][axis]);
    });
    for (size_t axis = 0; axis < kAxes.size(); ++axis) {
      std::vector<float> keys;
      for (const Vec3& value : values) keys.push_back(static_cast<float>(value[axis]));
      write_curve(node, kAxes[axis], keys);
    }
  }

  /// All curves have all keys: some readers take a node's three to share their times.
  void write_curve(Id node, const char* component, const std::vector<float>& values) {
    const Id curve = out_.object("AnimationCurve", "", "AnimCurve", "", [&] {
      out_.leaf("Default", {double{values[0]}});
      out_.leaf("KeyVer", {4008});
      out_.leaf("KeyTime", {times_});
      out_.leaf("KeyValueFloat", {values});
      out_.leaf("KeyAttrFlags", {std::vector{kLinearKeys}});
      out_.leaf("KeyAttrDataFloat", {std::vector<float>(4)});
      out_.leaf("KeyAttrRefCount", {std::vector{static_cast<int32_t>(values.size())}});
    });
    out_.connect(curve, node, component);
  }

  Writing& writing_;
  ObjectWriter& out_;
  const Take& take_;
  const Clip& clip_;
  Field times_;  // deflated once for all curves
  Id layer_ = 0;
};

}  // namespace

int64_t last_tick(const Clip& clip) { return tick_of(clip, clip.frame_count - 1); }

std::vector<int32_t> choose_rotation_orders(const Export& scene, const WrittenNodes& layout) {
  std::vector<int32_t> orders;
  for (const WrittenNode& node : layout.nodes) {
    // The sine of an order's middle angle is one entry of the matrix.
    Mat3 greatest = Mat3::Zero();
    for (const Take& take : scene.takes) {
      for (size_t frame = 0; frame < take.clip.frame_count && is_in(take.clip, node.bone);
           ++frame) {
        greatest = greatest.cwiseMax(
            rotation_at(layout, take.clip, node.bone, frame).toRotationMatrix().cwiseAbs());
      }
    }
    const auto risk = [&](EulerOrder order) {
      return std::max(greatest(order[0], order[2]), kSafeSine);
    };
    orders.push_back(std::ranges::min_element(kRotationOrders, {}, risk) - kRotationOrders.begin());
  }
  return orders;
}

void write_takes(Writing& writing) {
  std::vector<Keyed> keyed;
  keyed.reserve(writing.layout.nodes.size());
  for (const WrittenNode& node : writing.layout.nodes) keyed.push_back(keyed_of(writing, node));
  for (const Take& take : writing.scene.takes) {
    TakeWriter writer(writing, take);
    for (size_t node = 0; node < keyed.size(); ++node) writer.write_node(node, keyed[node]);
    writer.write_morphs();
  }
}

}  // namespace marrow::fbx
