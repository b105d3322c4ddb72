#include "camera_values.h"
#include "core/frame_input.h"
#include "core/skin_resource.h"
#include "cozyclay/take_survey.h"
#include "values.h"

namespace marrow::js {
namespace {

class RigResource : public FixedSkinResource {
 public:
  explicit RigResource(const Character& character)
      : FixedSkinResource(character.bones.size()), rig(character) {}

  Skin& skin() override { return rig.skin(); }
  Palette palette() override { return rig.palette(matrices); }

  Rig rig;
};

Rig& rig_at(Address address) { return resource_at<RigResource>(address).rig; }

Address create_rig(Value character) {
  return adopt(std::make_unique<RigResource>(read_character(character)));
}

Value rig_warnings(Address address) { return new_warnings(rig_at(address).warnings()); }

Value frame_input_view() { return view(as_byte_view(std::span(&FrameInput::shared(), 1))); }

void pose_rig(Address address) {
  auto& resource = resource_at<RigResource>(address);
  const FrameInput& input = FrameInput::shared();
  resource.rig.pose(input.frame(), input.placement(), resource.matrices);
}

Playback shared_playback() {
  const FrameInput& input = FrameInput::shared();
  return {input.frame().anchor, input.placement()};
}

Value take_support(Address address, Value take, Value view) {
  SupportFinder finder = read_support_finder(view);
  add_take(finder, rig_at(address), read_take_value(take), shared_playback());
  return new_support(finder);
}

Value contacts_of(Address address, Value take, Value box) {
  std::vector<double> distances;
  std::vector<int32_t> closest;
  std::vector<uint32_t> inside;
  for (const BoxContact& contact :
       take_contacts(read_box(box), rig_at(address), read_take_value(take), shared_playback())) {
    distances.push_back(contact.min_signed_distance);
    closest.push_back(contact.closest_index);
    inside.push_back(contact.inside_count);
  }
  return new_object({{"minSignedDistance", new_array(distances)},
                     {"closestIndex", new_array(closest)},
                     {"insideCount", new_array(inside)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(rig) {
  expose<create_rig>("createRig");
  expose<rig_warnings>("rigWarnings");
  expose<frame_input_view>("frameInput");
  expose<pose_rig>("poseRig");
  expose<take_support>("takeSupport");
  expose<contacts_of>("takeContacts");
}

}  // namespace marrow::js
