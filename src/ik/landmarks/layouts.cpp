#include "ik/landmarks/layouts.h"

#include "base/limits.h"
#include "formats/text_scanner.h"
#include "ik/landmarks/point_names.h"

namespace marrow::ik {
namespace {

constexpr std::string_view kSmplBody =
    "pelvis lhip rhip spine1 lknee rknee spine2 lankle rankle spine3 lfoot rfoot neck lcollar "
    "rcollar head lshoulder rshoulder lelbow relbow lwrist rwrist";
constexpr std::string_view kCocoBody =
    "nose leye reye lear rear lshoulder rshoulder lelbow relbow lwrist rwrist lhip rhip lknee "
    "rknee lankle rankle";
constexpr std::string_view kOpenPoseArms =
    "nose neck rshoulder relbow rwrist lshoulder lelbow lwrist";
// SMPL-H has these but for the first three: the jaw and the eyeballs.
constexpr std::string_view kSmplxRest =
    "- - - lindex1 lindex2 lindex3 lmiddle1 lmiddle2 lmiddle3 lpinky1 lpinky2 lpinky3 lring1 "
    "lring2 lring3 lthumb1 lthumb2 lthumb3 rindex1 rindex2 rindex3 rmiddle1 rmiddle2 rmiddle3 "
    "rpinky1 rpinky2 rpinky3 rring1 rring2 rring3 rthumb1 rthumb2 rthumb3 nose reye leye rear lear "
    "lbigtoe lsmalltoe lheel rbigtoe rsmalltoe rheel lthumb4 lindex4 lmiddle4 lring4 lpinky4 "
    "rthumb4 rindex4 rmiddle4 rring4 rpinky4";

constexpr std::array<Layout, 11> kLayouts{{
    {.name = "humanml3d", .counts = {22}, .trunk = kSmplBody, .fps = 20},
    {"smpl",
     {22, 24, 45},
     kSmplBody,
     "lhand rhand nose reye leye rear lear lbigtoe lsmalltoe lheel rbigtoe rsmalltoe rheel"},
    {"smplh", {52, 73}, kSmplBody, kSmplxRest.substr(6)},
    {"smplx", {55, 127, 144}, kSmplBody, kSmplxRest},
    {"h36m",
     {17},
     "pelvis rhip rknee rankle lhip lknee lankle - thorax nose head",
     "lshoulder lelbow lwrist rshoulder relbow rwrist"},
    {"h36m32",
     {32},
     "pelvis rhip rknee rankle rtoe - lhip lknee lankle ltoe - - - thorax nose head",
     "- lshoulder lelbow lwrist - - - - - rshoulder relbow rwrist"},
    {"coco", {17, 23, 133}, kCocoBody, "lbigtoe lsmalltoe lheel rbigtoe rsmalltoe rheel", 91},
    {"halpe",
     {26, 136},
     kCocoBody,
     "head neck hip lbigtoe rbigtoe lsmalltoe rsmalltoe lheel rheel",
     94},
    {"body25",
     {25, 67},
     kOpenPoseArms,
     "midhip rhip rknee rankle lhip lknee lankle reye leye rear lear lbigtoe lsmalltoe lheel "
     "rbigtoe rsmalltoe rheel",
     25},
    {"openpose18", {18}, kOpenPoseArms, "rhip rknee rankle lhip lknee lankle reye leye rear lear"},
    {.name = "mediapipe",
     .counts = {33, 75},
     .trunk =
         "nose - leye - - reye - lear rear - - lshoulder rshoulder lelbow relbow lwrist rwrist",
     .rest = "lpinky rpinky lindex rindex - - lhip rhip lknee rknee lankle rankle lheel rheel "
             "lfootindex rfootindex",
     .first_hand = 33,
     .up_y = -1},
}};

}  // namespace

std::span<const Layout> layouts() { return kLayouts; }

std::vector<int32_t> Layout::landmarks(size_t count) const {
  std::vector<std::string> names;
  for (const std::string_view part : {trunk, rest}) {
    TextScanner words(part);
    while (words.skip_blank()) names.emplace_back(words.word());
  }
  std::vector<int32_t> all = landmarks_named(names);
  if (first_hand > 0) {
    all.resize(first_hand, mark::kNone);
    append_hands(all);
  }
  all.resize(count, mark::kNone);
  return all;
}

void append_hands(std::vector<int32_t>& landmarks) {
  for (const size_t side : {0, 1}) {
    landmarks.push_back(mark::on(side, mark::kHandBase));
    for (int32_t point = mark::kFirstFinger; point < mark::kSideCount; ++point)
      landmarks.push_back(mark::on(side, point));
  }
}

Landmarks gather(std::span<const int32_t> landmarks, std::span<const Vec3> points,
                 std::span<const double> confidences, double least) {
  Landmarks marks;
  bool is_in_hands = false;  // which may be centred on any of their points
  for (size_t i = 0; i < landmarks.size(); ++i) {
    const int32_t landmark = landmarks[i];
    const double confidence = confidences.empty() ? 1 : confidences[i];
    is_in_hands |= landmark == mark::on(0, mark::kHandBase);
    const bool is_blank = points[i].isZero(0) && landmark != mark::kPelvis && !is_in_hands;
    if (landmark == mark::kNone || !(confidence >= least) ||
        !(points[i].norm() <= limits::kMagnitude) || is_blank)
      continue;
    marks.at[landmark] = points[i];
    marks.weights[landmark] = std::min(confidence, 1.0);
  }
  for (const size_t side : {0, 1}) {
    const int32_t base = mark::on(side, mark::kHandBase);
    const int32_t wrist = mark::on(side, mark::kWrist);
    const int32_t knuckle = mark::on(side, mark::finger(2, 0));
    const bool has_hand = marks.weight_of(base, knuckle) > 0;
    const bool is_placed = marks.weights[wrist] > 0 && marks.at[knuckle] != marks.at[base];
    marks.weights[base] = 0;
    for (int32_t point = mark::kFirstFinger; has_hand && point < mark::kSideCount; ++point) {
      marks.at[mark::on(side, point)] += marks.at[wrist] - marks.at[base];
      if (!is_placed) marks.weights[mark::on(side, point)] = 0;
    }
  }
  return marks;
}

}  // namespace marrow::ik
