#include "cozyclay/rig.h"

#include <algorithm>

#include "base/limits.h"
#include "base/statistics.h"
#include "grad/channel.h"
#include "grad/differentiable_rig.h"
#include "grad/mesh_selection.h"
#include "values.h"

namespace marrow::js {
namespace {

constexpr size_t kRotationValues = grad::Pose<double>::kRotationValues;
// Few crossings for small frames, and a block still stays in the cache.
constexpr size_t kBlockBytes = size_t{64} << 10;

/// The arguments that both directions share. `RawBatch` in web/src/grad/native.ts has their order.
struct Batch {
  explicit Batch(Value list) {
    const size_t frame_count = length_of(list.at(0)) / 3;
    check_limit(frame_count, limits::kTakeFrames, "the frame count");
    roots = read_array<double>(list.at(0));
    rotations = read_array<double>(list.at(1));
    bone_scale = read_array<double>(list.at(2));
    anchors = read_array<double>(list.at(3));
    settings = read_array<double>(list.at(4));
    if (rotations.size() != frames() * kRotationValues) {
      fail("bad-argument", {"poses.rotations changed its length during the call."});
    }
    if (const size_t bad = first_beyond(anchors, limits::kMagnitude); bad < anchors.size()) {
      fail("bad-argument", {"anchor[", bad, "] is not finite."});
    }
  }

  [[nodiscard]] size_t frames() const { return roots.size() / 3; }

  [[nodiscard]] grad::Conditions conditions() const {
    grad::Conditions result{bone_scale, settings.at(0)};
    if (settings.size() == 1) return result;
    result.camera = {Affine(Eigen::Matrix<double, 3, 4, Eigen::RowMajor>::Map(&settings[5])),
                     settings[1], settings[2], settings[3], settings[4]};
    return result;
  }

  [[nodiscard]] grad::Frame frame(size_t f) const {
    grad::Frame result{.pose = {&roots[f * 3], &rotations[f * kRotationValues]}, .index = f};
    if (anchors.size() < 2) return result;
    const size_t at = f % (anchors.size() / 2) * 2;
    result.anchor = Vec3(anchors[at], 0, anchors[at + 1]);
    return result;
  }

  std::vector<double> roots;
  std::vector<double> rotations;
  std::vector<double> bone_scale;
  std::vector<double> anchors;
  std::vector<double> settings;
};

class GradResource : public Resource {
 public:
  explicit GradResource(const Character& character) : rig(character) {}

  /// `arrays` are in the order of grad::Quantities. Returns how many frames a block holds.
  size_t open(const Batch& batch, Value arrays) {
    rig.set_conditions(batch.conditions());
    joints_.open(arrays.at(0), Take::kPositionsPerFrame);
    global_rotations_.open(arrays.at(1), Take::kRotationsPerFrame);
    joint_pixels_.open(arrays.at(2), Take::kPositionsPerFrame);
    bones_.open(arrays.at(3), rig.bone_count() * 16);
    vertices_.open(arrays.at(4), rig.vertex_count() * 3);
    vertex_pixels_.open(arrays.at(5), rig.vertex_count() * 3);
    size_t frame_bytes = 1;
    for_each_channel([&](auto& channel) { frame_bytes += channel.frame_bytes(); });
    const size_t block_frames = std::min(kBlockBytes / frame_bytes + 1, batch.frames());
    for_each_channel([&](auto& channel) { channel.make_room(block_frames); });
    return block_frames;
  }

  template <class Visit>
  void for_each_channel(Visit visit) {
    for (auto* channel : {&joints_, &global_rotations_, &joint_pixels_}) visit(*channel);
    for (auto* channel : {&bones_, &vertices_, &vertex_pixels_}) visit(*channel);
  }

  grad::Quantities quantities(size_t f) {
    return {joints_.frame(f), global_rotations_.frame(f), joint_pixels_.frame(f),
            bones_.frame(f),  vertices_.frame(f),         vertex_pixels_.frame(f)};
  }

  grad::DifferentiableRig rig;

 private:
  Channel<double> joints_;
  Channel<double> global_rotations_;
  Channel<double> joint_pixels_;
  Channel<float> bones_;
  Channel<float> vertices_;
  Channel<float> vertex_pixels_;
};

Address create_differentiable_rig(Value value, Value vertex_indices) {
  Character character = read_character(value);
  check_character(character);
  // They would only keep the skin from welding.
  character.mesh.normals.clear();
  if (!vertex_indices.is_undefined()) {
    character.mesh = grad::select_vertices(character.mesh, read_array<double>(vertex_indices));
  }
  return adopt(std::make_unique<GradResource>(character));
}

Value warnings_of(Address address) {
  return new_warnings(posing_warnings(resource_at<GradResource>(address).rig.posing()));
}

void run_forward(Address address, Value list, Value outputs) {
  auto& resource = resource_at<GradResource>(address);
  const Batch batch(list);
  const size_t block_frames = resource.open(batch, outputs);
  for (size_t first = 0; first < batch.frames(); first += block_frames) {
    const size_t frames = std::min(block_frames, batch.frames() - first);
    for (size_t f = 0; f < frames; ++f) {
      resource.rig.forward(batch.frame(first + f), resource.quantities(f));
    }
    resource.for_each_channel([&](auto& channel) { channel.send(first, frames); });
  }
}

void run_backward(Address address, Value list, Value gradients, Value roots_out,
                  Value rotations_out) {
  auto& resource = resource_at<GradResource>(address);
  Batch batch(list);
  const size_t block_frames = resource.open(batch, gradients);
  for (size_t first = 0; first < batch.frames(); first += block_frames) {
    const size_t frames = std::min(block_frames, batch.frames() - first);
    resource.for_each_channel([&](auto& channel) { channel.receive(first, frames); });
    for (size_t f = first; f < first + frames; ++f) {
      // A frame's gradient takes the place of our copy of its pose.
      resource.rig.backward(batch.frame(f), resource.quantities(f - first),
                            {&batch.roots[f * 3], &batch.rotations[f * kRotationValues]});
    }
  }
  copy_into(roots_out, view(std::span(batch.roots)));
  copy_into(rotations_out, view(std::span(batch.rotations)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(differentiable_rig) {
  expose<create_differentiable_rig>("createRig");
  expose<warnings_of>("rigWarnings");
  expose<run_forward>("forward");
  expose<run_backward>("backward");
}

}  // namespace marrow::js
