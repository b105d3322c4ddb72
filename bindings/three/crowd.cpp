#include "play/crowd.h"

#include "play/resources.h"

namespace marrow::js {
namespace {

std::vector<Box3> read_bone_boxes(Value meshes, size_t bones) {
  std::vector<Box3> boxes(bones);
  for (size_t i = 0; i < length_of(meshes); ++i) {
    const SkinnedMesh mesh = read_mesh(meshes.at(i));
    check_mesh(mesh, bones);
    extend_bone_boxes(mesh, number(meshes.at(i), "margin"), boxes);
  }
  return boxes;
}

struct CrowdResource : AnimatorResource {
  CrowdResource(Address armature, Value raw_palette, Value meshes)
      : AnimatorResource(armature, raw_palette),
        crowd(animator, palette, read_bone_boxes(meshes, palette.size())) {}

  Crowd crowd;
  CrowdView camera{};
  std::array<float, CrowdView::kMostVolumes * CullingVolume::kPlanes * 4> planes{};
  Box3 box;  // a query's answer, or a ray's origin and direction
};

CrowdResource& crowd_at(Address address) { return resource_at<CrowdResource>(address); }

Address create_crowd(Address armature, Value palette, Value meshes) {
  return adopt(std::make_unique<CrowdResource>(armature, palette, meshes));
}

/// Only before it has a member.
Value rest_of_crowd(Address address) {
  const Crowd& crowd = crowd_at(address).crowd;
  const std::array box{crowd.box_round(crowd.spare_matrices())};
  return new_object({{"matrices", new_array(crowd.spare_matrices())}, {"box", new_array(box)}});
}

void refill_batches(Address address, size_t count) { crowd_at(address).crowd.fill_batches(count); }

Value crowd_views(Address address) {
  CrowdResource& self = crowd_at(address);
  const Value batches = new_list();
  for (size_t level = 0; level < CrowdView::kLevels; ++level) {
    const Crowd::Batch& batch = self.crowd.batch(level);
    batches.push(new_object({{"instances", view(std::span(batch.instances))},
                             {"seen", view_of_scalars(&batch.seen, 1)},
                             {"drawn", view_of_scalars(&batch.drawn, 1)}}));
  }
  const auto placements = self.crowd.placements();
  return new_object(
      {{"placements", view_of_scalars(reinterpret_cast<const double*>(placements.data()),
                                      placements.size() * 16)},
       {"colours", view(self.crowd.colours())},
       {"matrices", view(self.crowd.matrices())},
       {"batches", batches},
       {"planes", view(std::span<float>(self.planes))},
       {"planesPerVolume", CullingVolume::kPlanes},
       {"height", view(std::span(&self.camera.height, 1))},
       {"levelHeights", view(std::span<float>(self.camera.level_heights))},
       {"box", view(std::span(&self.box, 1))}});
}

void set_members(Address address, size_t first, size_t count, bool are_present) {
  Crowd& crowd = crowd_at(address).crowd;
  // From the last, so that a size past the limit is refused at once.
  for (size_t member = first + count; member-- > first;) {
    are_present ? crowd.add(member) : crowd.remove(member);
  }
}

/// With no volumes, there is no camera. Returns how many matrices there now are.
size_t update_crowd(Address address, size_t count, size_t volumes) {
  CrowdResource& self = crowd_at(address);
  self.camera.volume_count = volumes;
  for (size_t i = 0; i < volumes; ++i)
    self.camera.volumes.at(i) = CullingVolume::of(&self.planes[i * CullingVolume::kPlanes * 4]);
  self.crowd.update(count, exchange.seconds[0], volumes > 0 ? &self.camera : nullptr);
  return self.crowd.matrices().size();
}

bool has_events(Address address) { return !animator_at(address).events.events.empty(); }

Value member_matrices(Address address, size_t member) {
  return view(crowd_at(address).crowd.matrices_of(member));
}

void measure_loosely(Address address) {
  crowd_at(address).box = crowd_at(address).crowd.loose_box();
}

Value member_boxes(Address address, size_t count) {
  std::vector<Box3> boxes(count);
  for (size_t member = 0; member < count; ++member)
    boxes[member] = crowd_at(address).crowd.box_of(member);
  return new_array(boxes);
}

Value members_on_ray(Address address) {
  CrowdResource& self = crowd_at(address);
  return new_array(self.crowd.members_on(self.box.min(), self.box.max()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(crowd) {
  expose<create_crowd>("createCrowd");
  expose<rest_of_crowd>("restOfCrowd");
  expose<refill_batches>("refillBatches");
  expose<crowd_views>("crowdViews");
  expose<set_members>("setMembers");
  expose<update_crowd>("updateCrowd");
  expose<has_events>("hasEvents");
  expose<member_matrices>("memberMatrices");
  expose<measure_loosely>("measureLoosely");
  expose<member_boxes>("memberBoxes");
  expose<members_on_ray>("membersOnRay");
}

}  // namespace marrow::js
