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
  for (SupportFinder& finder : held.finders) held.renderer.surface().add_to(finder);
}

Value surveyed_support(Address address, size_t index) {
  return new_support(renderer_at(address).finders.at(index));
}

Value surface_contact(Address address, Value box) {
  const BoxContact contact = renderer_at(address).renderer.surface().contact(read_box(box));
  return new_object(
      {{"minSignedDistance", contact.min_signed_distance}, {"insideCount", contact.inside_count}});
}

Value surface_vertices(Address address) {
  return new_array(renderer_at(address).renderer.surface().vertices());
}

Value boxes_of_parts(Address address, size_t part_count) {
  RendererResource& held = renderer_at(address);
  return new_array(
      render::part_boxes(held.renderer.shot(render::Detail::kFaces), held.parts, part_count));
}

Value joint_visibility(Address address, Value joints, Value own_parts, Value reaches) {
  RendererResource& held = renderer_at(address);
  const render::Shot shot = held.renderer.shot(render::Detail::kFaces);
  const std::vector<uint32_t> parts = read_array<uint32_t>(own_parts);
  const std::vector<double> reach = read_array<double>(reaches);
  std::vector<uint8_t> result;
  for (const Vec3& joint : read_array<Vec3>(joints)) {
    const render::Probe probe{joint, parts.at(result.size()), reach.at(result.size())};
    result.push_back(static_cast<uint8_t>(render::visibility(shot, held.parts, probe)));
  }
  return new_array(result);
}

}  // namespace

EMSCRIPTEN_BINDINGS(measures) {
  expose<start_survey>("startSurvey");
  expose<survey_pose>("surveyPose");
  expose<surveyed_support>("surveyedSupport");
  expose<surface_contact>("surfaceContact");
  expose<surface_vertices>("surfaceVertices");
  expose<boxes_of_parts>("partBoxes");
  expose<joint_visibility>("jointVisibility");
}

}  // namespace marrow::js
