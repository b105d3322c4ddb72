#include "body/body_model.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/limits.h"
#include "base/rotation.h"
#include "base/statistics.h"

namespace marrow {
namespace {

// Past this, reading the directions costs little beside using them.
constexpr size_t kMaxBlockFrames = 16;
constexpr size_t kMaxBlockFloats = size_t{1} << 20;

/// Blend shapes part vertices that start out alike, so none is welded.
Skin unwelded_skin(const BodyFile& file) {
  std::vector<uint32_t> classes(file.mesh.vertex_count());
  std::iota(classes.begin(), classes.end(), 0);
  return {file.mesh, file.skeleton.size(), classes};
}

void check_pose(std::span<Quat> rotations, std::span<const Vec3> translations) {
  for (Quat& rotation : rotations) {
    const double squared = rotation.squaredNorm();
    if (!(squared > 1 / limits::kMagnitude && squared < limits::kMagnitude)) {
      fail("bad-argument", {"motion.rotations has one that is zero or not finite."});
    }
    rotation.normalize();
  }
  for (const Vec3& translation : translations) {
    if ((translation.array().abs() <= limits::kMagnitude).all()) continue;
    fail("bad-argument", {"motion.translations has one that is not finite, or too large."});
  }
}

/// A corrective's weights are the entries of its joint's rotation, less the identity's.
void append_corrective_weights(std::span<const Quat> rotations, std::vector<float>& weights) {
  for (const Quat& rotation : rotations) {
    weights.resize(weights.size() + 9);
    store_mat3(rotation.toRotationMatrix() - Mat3::Identity(), &weights[weights.size() - 9]);
  }
}

}  // namespace

bool BodyModel::Layer::update(const Directions& directions, std::span<const float> base,
                              std::span<const float> wanted) {
  if (!is_stale && std::ranges::equal(weights, wanted)) return false;
  std::ranges::copy(wanted, weights.begin());
  directions.blend(base, weights, 1, vertices);
  is_stale = false;
  return true;
}

BodyModel::BodyModel(BodyFile file)
    : file_(std::move(file)),
      skin_(unwelded_skin(file_)),
      row_width_(Directions::padded(file_.mesh.positions.size())),
      block_frames_(std::clamp<size_t>(kMaxBlockFloats / row_width_, 1, kMaxBlockFrames)),
      template_(file_.mesh.positions),
      shaped_{std::vector<float>(file_.shape.count()), std::vector<float>(row_width_)},
      expressed_{std::vector<float>(file_.expression.count()), shaped_.vertices},
      handed_{std::vector<float>(file_.hand_correctives.count()), shaped_.vertices},
      offsets_(file_.skeleton.offsets),
      rest_joints_(joint_count()),
      bind_inverses_(file_.bind_inverses),
      worlds_(joint_count()),
      palette_(joint_count()),
      vertices_(block_frames_ * row_width_),
      joints_(block_frames_ * joint_count() * 3) {
  template_.resize(row_width_);
  bind_inverses_.resize(joint_count(), Affine::Identity());
  set_shape(std::vector<float>(coefficient_count()), false);
}

void BodyModel::set_shape(std::span<const float> coefficients, bool kimodo_joints) {
  if (file_.is_soma()) return;
  if (first_beyond(coefficients, limits::kMagnitude) < coefficients.size()) {
    fail("bad-argument", {"the betas or the expression have a value that is not finite."});
  }
  const size_t betas = file_.shape.count();
  expressed_.is_stale |= shaped_.update(file_.shape, template_, coefficients.first(betas));
  const bool moved =
      expressed_.update(file_.expression, shaped_.vertices, coefficients.subspan(betas));
  handed_.is_stale |= moved;
  const bool aligns = kimodo_joints && file_.family == BodySkeleton::kSmplx;
  if (!moved && aligns == kimodo_joints_) return;
  kimodo_joints_ = aligns;
  regress_joints();
}

void BodyModel::set_template(std::span<const float> positions) {
  if (positions.empty()) positions = file_.mesh.positions;
  if (positions.size() != file_.mesh.positions.size() ||
      first_beyond(positions, limits::kMagnitude) < positions.size()) {
    fail("bad-argument", {"motion.restVertices needs a finite xyz for each vertex of the body."});
  }
  std::ranges::copy(positions, template_.begin());
  shaped_.is_stale = true;
}

void BodyModel::regress_joints() {
  std::ranges::fill(rest_joints_, Vec3::Zero());
  for (const auto& [joint, vertex, weight] : file_.regressor) {
    rest_joints_[joint] += load_vec3(&expressed_.vertices[size_t{vertex} * 3]) * weight;
  }
  for (size_t j = 0; j < joint_count(); ++j) {
    const Vec3 parent = j == 0 ? Vec3(0, 0, 0) : rest_joints_[file_.skeleton.parents[j]];
    if (kimodo_joints_ && j < kSmplBodyJoints) rest_joints_[j] = parent + file_.skeleton.offsets[j];
    offsets_[j] = rest_joints_[j] - parent;
    bind_inverses_[j].translation() = -rest_joints_[j];
  }
}

void BodyModel::add_correctives(std::span<const Quat> rotations, std::span<float> out) {
  const size_t frames = rotations.size() / joint_count();
  body_weights_.clear();
  hand_weights_.clear();
  for (size_t f = 0; f < frames; ++f) {
    const std::span<const Quat> frame = rotations.subspan(f * joint_count(), joint_count());
    append_corrective_weights(frame.subspan(1, kSmplBodyJoints - 1), body_weights_);
    append_corrective_weights(frame.subspan(kSmplBodyJoints), hand_weights_);
  }
  const std::span<const float> hands = hand_weights_;
  const size_t width = hands.size() / frames;
  const bool hands_are_still =
      std::ranges::equal(hands.subspan(width), hands.first(hands.size() - width));
  if (hands_are_still) {
    handed_.update(file_.hand_correctives, expressed_.vertices, hands.first(width));
  } else {
    file_.hand_correctives.blend(expressed_.vertices, hands, frames, out);
  }
  file_.body_correctives.blend(hands_are_still ? std::span(handed_.vertices) : out, body_weights_,
                               frames, out);
}

void BodyModel::pose_joints(std::span<const Quat> rotations, std::span<const Vec3> translations,
                            std::span<float> out) {
  for (size_t j = 0; j < joint_count(); ++j) {
    Affine local;
    local.linear() = rotations[j].toRotationMatrix();
    local.translation() = j < translations.size() ? translations[j] : offsets_[j];
    worlds_[j] = j == 0 ? local : multiply(worlds_[file_.skeleton.parents[j]], local);
    palette_[j] = to_simd(multiply(worlds_[j], bind_inverses_[j]));
    store_vec3(worlds_[j].translation(), &out[j * 3]);
  }
}

void BodyModel::pose(std::span<Quat> rotations, std::span<const Vec3> translations) {
  check_pose(rotations, translations);
  const size_t joints = joint_count();
  const size_t frames = rotations.size() / joints;
  const size_t tracks = translations.size() / frames;
  const std::span<float> rows = std::span(vertices_).first(frames * row_width_);
  if (!file_.is_soma()) add_correctives(rotations, rows);
  for (size_t f = 0; f < frames; ++f) {
    const std::span<float> row = rows.subspan(f * row_width_, file_.mesh.positions.size());
    pose_joints(rotations.subspan(f * joints, joints), translations.subspan(f * tracks, tracks),
                std::span(joints_).subspan(f * joints * 3));
    if (!file_.is_soma()) skin_.set_rest_positions(row);
    skin_.pose(palette_, false);
    skin_.write_positions(0, row);
  }
}

std::span<const float> BodyModel::vertices(size_t frame) const {
  return std::span(vertices_).subspan(frame * row_width_, file_.mesh.positions.size());
}

std::span<const float> BodyModel::joints(size_t frame) const {
  return std::span(joints_).subspan(frame * joint_count() * 3, joint_count() * 3);
}

double BodyModel::sole_height() {
  std::vector<Quat> unturned(joint_count(), Quat::Identity());
  pose(unturned, std::vector<Vec3>{Vec3::Zero()});
  const std::span<const float> mesh = vertices(0);
  float lowest = mesh[1];
  for (size_t i = 1; i < mesh.size(); i += 3) lowest = std::min(lowest, mesh[i]);
  return lowest;
}

}  // namespace marrow
