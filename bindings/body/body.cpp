#include "base/rotation.h"
#include "body/body_model.h"
#include "body/body_motion.h"
#include "body/vertex_normals.h"
#include "values.h"

namespace marrow::js {
namespace {

/// A body with the buffers that JavaScript fills in place.
struct BodyResource : Resource {
  explicit BodyResource(BodyFile file)
      : model(std::move(file)),
        normals(model.file().mesh.vertex_count()),
        relaxed(model.joint_count(), Quat::Identity()),
        coefficients(model.coefficient_count()),
        rotations(model.block_frames() * model.joint_count()),
        translations(rotations.size()) {}

  BodyModel model;
  VertexNormals normals;
  std::vector<Quat> relaxed;
  std::vector<float> coefficients;
  std::vector<Quat> rotations;
  std::vector<Vec3> translations;
};

Address create_body(Value bytes) {
  // Not through Values, which would pile up until the call returns.
  const auto read = [&](size_t offset, std::span<uint8_t> out) { read_range(bytes, offset, out); };
  return adopt(std::make_unique<BodyResource>(read_body_file(RangedFile{length_of(bytes), read})));
}

void relax_hands(Address address, Value values) {
  auto& body = resource_at<BodyResource>(address);
  body.relaxed = relaxed_pose(body.model.file(), read_array<double>(values));
}

Value describe_body(Address address) {
  const BodyModel& model = resource_at<BodyResource>(address).model;
  const BodyFile& file = model.file();
  return new_object({{"family", new_string(file.is_soma() ? "soma" : name_of(file.family))},
                     {"jointNames", new_strings(file.skeleton.names)},
                     {"parents", new_array(file.skeleton.parents)},
                     {"faces", new_array(file.mesh.faces)},
                     {"heaviestJoints", new_array(model.heaviest_joints())},
                     {"betaCount", file.shape.count()},
                     {"expressionCount", file.expression.count()}});
}

Value body_views(Address address) {
  auto& body = resource_at<BodyResource>(address);
  const Value frames = new_list();
  for (size_t f = 0; f < body.model.block_frames(); ++f) {
    frames.push(new_object(
        {{"vertices", view(body.model.vertices(f))}, {"joints", view(body.model.joints(f))}}));
  }
  return new_object({{"frames", frames},
                     {"normals", view(body.normals.values())},
                     {"coefficients", view(std::span(body.coefficients))},
                     {"rotations", view(std::span(body.rotations))},
                     {"translations", view(std::span(body.translations))}});
}

void shape_body(Address address, bool kimodo_joints) {
  auto& body = resource_at<BodyResource>(address);
  body.model.set_shape(body.coefficients, kimodo_joints);
}

void set_template(Address address, Value positions) {
  resource_at<BodyResource>(address).model.set_template(read_array<float>(positions));
}

void pose_body(Address address, size_t frames, size_t tracks, bool with_normals) {
  auto& body = resource_at<BodyResource>(address);
  body.model.pose(std::span(body.rotations).first(frames * body.model.joint_count()),
                  std::span(body.translations).first(frames * tracks));
  if (with_normals) body.normals.update(body.model.vertices(0), body.model.file().mesh.faces);
}

Value standing_matrices(Address address) {
  BodyModel& model = resource_at<BodyResource>(address).model;
  std::vector<Affine> matrices;
  for (const Vec3& offset : model.offsets()) matrices.push_back(compose({offset}));
  matrices[0] = compose({Vec3(0, -model.sole_height(), 0)});
  return new_matrices(matrices);
}

Value rest_pelvis(Address address) {
  return new_vec3(resource_at<BodyResource>(address).model.offsets()[0]);
}

Value matrices_clip(Address address, Value matrices, bool are_global, Value roots, double fps) {
  return new_clip(clip_from_matrices(resource_at<BodyResource>(address).model.file(),
                                     read_array<float>(matrices), are_global,
                                     read_array<Vec3>(roots), fps));
}

Value bind_body_clip(Address address, Value clip, Value options) {
  const auto& body = resource_at<BodyResource>(address);
  const BodyModel& model = body.model;
  const size_t joints = model.joint_count();
  Clip source = read_clip(clip);
  if (options["bodyOnly"].is_true()) {
    // Nameless, they match nothing.
    for (size_t j = kSmplBodyJoints; j < source.skeleton.size(); ++j) source.skeleton.names[j] = "";
  }
  BodyMotion motion = bind_clip(model.file(), body.relaxed, source, options["ownBones"].is_true());
  if (!options["pelvisTurn"].is_undefined()) {
    const Vec3 shift =
        read_mat3(options["pelvisTurn"]) * (model.offsets()[0] - model.file().skeleton.offsets[0]);
    for (Vec3& root : motion.translations) root += shift;
  }
  if (!options["toWorld"].is_undefined()) {
    turn_root(motion, joints,
              Eigen::Map<const Eigen::Matrix4d>(read_array<double>(options["toWorld"]).data())
                  .topLeftCorner<3, 3>());
  }
  const auto turn = [&](const char* name, JointRange range) {
    if (options[name].is_undefined()) return;
    turn_joints(motion.rotations, joints, range, read_array<double>(options[name]), name);
  };
  turn("jaw", {kSmplBodyJoints, 1});
  turn("eyes", {kSmplBodyJoints + 1, 2});
  turn("hands", {joints - kSmplFingerJoints, kSmplFingerJoints});
  return new_object({{"rotations", new_array(motion.rotations)},
                     {"translations", new_array(motion.translations)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(body) {
  expose<create_body>("createBody");
  expose<relax_hands>("relaxHands");
  expose<describe_body>("describeBody");
  expose<body_views>("bodyViews");
  expose<shape_body>("shapeBody");
  expose<set_template>("setTemplate");
  expose<pose_body>("poseBody");
  expose<standing_matrices>("standingMatrices");
  expose<rest_pelvis>("restPelvis");
  expose<matrices_clip>("clipFromMatrices");
  expose<bind_body_clip>("bindClip");
}

}  // namespace marrow::js
