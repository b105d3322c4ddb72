#include "camera_values.h"
#include "render/render_values.h"
#include "render/truth.h"

namespace marrow::js {
namespace {

void start_survey(Address address, Value views) {
  std::vector<SupportFinder>& finders = renderer_at(address).finders;
  finders.clear();
  for (size_t i = 0; i < length_of(views); ++i) {
    finders.push_back(read_support_finder(views.at(i)));
  }
}

void survey_pose(Address address) {
  RendererResource& held = renderer_at(address);
  for (const auto& subject : held.renderer.subjects()) {
    for (SupportFinder& finder : held.finders) subject->surface.add_to(finder);
  }
}

Value surveyed_support(Address address, size_t index) {
  return new_support(renderer_at(address).finders.at(index));
}

Value surface_contact(Address address, Value box) {
  const BoxContact contact = renderer_at(address).surface().contact(read_box(box));
  return new_object(
      {{"minSignedDistance", contact.min_signed_distance}, {"insideCount", contact.inside_count}});
}

Value surface_vertices(Address address) {
  return new_array(renderer_at(address).surface().vertices());
}

render::Shot shot_at(Address address) {
  return renderer_at(address).renderer.shot(render::Detail::kFaces);
}

Value boxes_of_parts(Address address, size_t subject, size_t part_count) {
  return new_array(render::part_boxes(shot_at(address), subject, part_count));
}

Value runs_of_mask(Address address, size_t subject, size_t without_part) {
  return new_array(render::mask_runs(shot_at(address), subject, without_part));
}

Value visibility_of_joints(Address address, size_t subject, Value positions, Value joints) {
  std::vector<render::Probe> probes;
  for (const Vec3& position : read_array<Vec3>(positions)) {
    const Value joint = joints.at(probes.size());
    probes.push_back({position, static_cast<int32_t>(number(joint, "parent")),
                      static_cast<uint8_t>(count(joint, "part")),
                      static_cast<uint32_t>(count(joint, "ownParts"))});
  }
  return new_array(render::joint_visibility(shot_at(address), subject, probes));
}

}  // namespace

EMSCRIPTEN_BINDINGS(measures) {
  expose<start_survey>("startSurvey");
  expose<survey_pose>("surveyPose");
  expose<surveyed_support>("surveyedSupport");
  expose<surface_contact>("surfaceContact");
  expose<surface_vertices>("surfaceVertices");
  expose<boxes_of_parts>("partBoxes");
  expose<runs_of_mask>("maskRuns");
  expose<visibility_of_joints>("jointVisibility");
}

}  // namespace marrow::js
