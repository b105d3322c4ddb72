#include "ik/landmarks/layouts.h"
#include "ik/landmarks/live_pose.h"
#include "values.h"

namespace marrow::js {
namespace {

struct LiveResource : Resource {
  LiveResource(Target target, ik::LiveOptions options)
      : pose(std::move(target), std::move(options)) {}

  ik::LivePose pose;
  // As an argument, a fraction would cost JavaScript an allocation.
  std::array<double, 1> time{};
};

Address create_live_pose(Value target, Value raw) {
  const ik::Layout& layout = ik::layouts()[count(raw, "layout")];
  ik::LiveOptions options{layout.landmarks(layout.counts[0]),
                          raw["up"].is_undefined() ? Vec3(0, layout.up_y, 0) : read_vec3(raw["up"]),
                          raw["mirror"].is_true(), number(raw, "smoothing")};
  ik::append_hands(options.landmarks);
  return adopt(std::make_unique<LiveResource>(read_target(target), std::move(options)));
}

Value live_outputs(Address address) {
  const Value list = new_list();
  for (const auto& [bone, channel] : resource_at<LiveResource>(address).pose.outputs)
    list.push(new_object({{"bone", bone}, {"channel", static_cast<int>(channel)}}));
  return list;
}

Value live_views(Address address) {
  auto& live = resource_at<LiveResource>(address);
  return new_object({{"points", view(std::span(live.pose.points))},
                     {"confidences", view(std::span(live.pose.confidences))},
                     {"handPoints", ik::kHandPoints},
                     {"time", view(std::span<double>(live.time))},
                     {"values", view(std::span(live.pose.values))},
                     {"weights", view(std::span(live.pose.weights))}});
}

void update_live_pose(Address address) {
  auto& live = resource_at<LiveResource>(address);
  live.pose.update(live.time[0]);
}

}  // namespace

EMSCRIPTEN_BINDINGS(ik_live) {
  expose<create_live_pose>("createLivePose");
  expose<live_outputs>("liveOutputs");
  expose<live_views>("liveViews");
  expose<update_live_pose>("updateLivePose");
}

}  // namespace marrow::js
