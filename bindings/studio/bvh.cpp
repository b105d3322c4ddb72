// CozyClay's BVH converter works on the file's own table, not on a clip.
#include "base/limits.h"
#include "base/statistics.h"
#include "cleanup/occlusion.h"
#include "cozyclay/to_take.h"
#include "values.h"

namespace marrow::js {
namespace {

/// A channel crosses as one number: 9 times its joint, plus 3 times its kind, plus its axis.
constexpr int32_t kCodesPerJoint = 9;

Value parse_table(Value text) {
  const BvhFile file = parse_bvh(as_text(InputFile(text).bytes()));
  std::vector<int32_t> channels;
  channels.reserve(file.channels.size());
  for (const BvhChannel& c : file.channels) {
    channels.push_back(c.joint * kCodesPerJoint + c.kind * 3 + c.axis);
  }
  const Value table = new_clip({file.skeleton, file.frame_count, file.frame_time});
  table.set("channels", new_array(channels));
  table.set("values", new_array(file.values));
  table.set("warnings", new_warnings(file.warnings));
  return table;
}

BvhFile read_table(Value table) {
  BvhFile file{
      .skeleton = {read_strings(table["jointNames"]), read_array<int32_t>(table["parents"]),
                   read_array<Vec3>(table["offsets"])},
      .frame_count = count(table, "frameCount"),
      .frame_time = number(table, "frameTime"),
      .values = read_array<double>(table["values"])};
  check_parents(file.skeleton.parents, "bvh-malformed");
  check_clip_size(file.frame_count, file.skeleton.size(), file.frame_time);
  for (const int32_t code : read_array<int32_t>(table["channels"])) {
    file.channels.push_back({code / kCodesPerJoint, BvhChannel::Kind(code % kCodesPerJoint / 3),
                             static_cast<uint8_t>(code % 3)});
  }
  const size_t bad = first_beyond(file.values, limits::kMagnitude);
  if (bad < file.values.size()) fail("bvh-malformed", {"values[", bad, "] is not finite."});
  return file;
}

Value convert_table(Value table) {
  const TakeConversion result = studio_bvh_to_take(read_table(table));
  return new_object({{"take", new_take(result.take)},
                     {"sourceStart", new_vec3(result.source_start)},
                     {"lockPullMax", result.report.lock_pulls.largest}});
}

Value envelope(Value depths, size_t half) {
  return new_array(smooth_envelope(read_array<double>(depths), half));
}

Value bridge(Value contact, Value ankles, double planted_height, double fps) {
  Flags flags = read_array<uint8_t>(contact);
  bridge_occlusions(flags, read_array<Vec3>(ankles), planted_height, fps);
  return new_array(flags);
}

}  // namespace

EMSCRIPTEN_BINDINGS(studio_bvh) {
  expose<parse_table>("parseBvhTable");
  expose<convert_table>("convertBvhTable");
  expose<envelope>("smoothEnvelope");
  expose<bridge>("bridgeOcclusions");
}

}  // namespace marrow::js
