#include "ik/landmarks/recording.h"

#include "base/limits.h"
#include "base/statistics.h"
#include "ik/landmarks/point_names.h"
#include "model/clip.h"

namespace marrow::ik {
namespace {

// Under this, a tracker's point is a guess, as MediaPipe's are outside the picture.
constexpr double kLeastConfidence = 0.2;
// The usual share by which a true bone's length strays, in the worst of trackers.
constexpr double kMostBoneWobble = 0.2;
// A depth between these, where the other coordinates are pixels, is a score or COCO's visibility.
constexpr double kHighestScore = 2;
constexpr double kFewestPixels = 20;

PointTracks tracks_under(const Recording& recording, std::span<const int32_t> landmarks) {
  const size_t count = recording.point_count();
  PointTracks tracks(recording.frame_count, 0);
  for (size_t f = 0; f < recording.frame_count; ++f) {
    const std::span<const double> scores = recording.confidences;
    const Landmarks marks =
        gather(landmarks, std::span(recording.points).subspan(f * count, count),
               scores.empty() ? scores : scores.subspan(f * count, count), kLeastConfidence);
    for (int32_t i = 0; i < mark::kCount; ++i) tracks.set(i, f, marks.at[i], marks.weights[i]);
  }
  return tracks;
}

bool is_enough(const PointTracks& tracks) {
  const auto has = [&](mark::Sided pair) {
    return !tracks.distances(mark::on(0, pair), mark::on(1, pair)).empty();
  };
  return tracks.has_trunk() && has(mark::kShoulder) && (has(mark::kHip) || has(mark::kElbow));
}

bool has_human_proportions(const PointTracks& tracks) {
  const std::optional<double> size = tracks.body_size();
  return size && std::ranges::all_of(mark::kSpans, [&](const mark::Span& span) {
           std::vector<double> lengths = tracks.distances(span.from, span.to);
           if (lengths.empty()) return true;
           const double usual = median(lengths);
           for (double& length : lengths) length = std::abs(length - usual);
           const double ratio = usual / (span.legs * *size);
           return ratio < span.tolerance && ratio * span.tolerance > 1 &&
                  median(lengths) < kMostBoneWobble * usual;
         });
}

void refuse_image_points(const Recording& recording) {
  Box3 box;
  for (const Vec3& point : recording.points) {
    if (point.norm() <= limits::kMagnitude) box.extend(point);
  }
  if (box.isEmpty()) fail("bad-keypoints", {"every point is missing in every frame."});
  const bool is_score = box.min().z() >= 0 && box.max().z() <= kHighestScore &&
                        box.sizes().head<2>().minCoeff() > kFewestPixels;
  if (box.sizes().x() == 0 || (box.sizes().z() > 0 && !is_score)) return;
  fail("bad-keypoints", {"these are 2D points in an image", is_score ? ", each with a score" : "",
                         ". They have no depth; lift them to 3D with a pose estimator first."});
}

Recognised by_given_layout(const Recording& recording, Warnings& warnings) {
  const Layout& layout = *recording.layout;
  const size_t count = recording.point_count();
  if (count < layout.counts[0]) {
    fail("bad-keypoints", {"there are ", count, " points in a frame, and the layout ", layout.name,
                           " has ", layout.counts[0], "."});
  }
  const bool is_usual = std::ranges::count(layout.counts, count) > 0;
  PointTracks tracks =
      tracks_under(recording, layout.landmarks(is_usual ? count : layout.counts[0]));
  if (!is_enough(tracks)) fail("bad-keypoints", {"the shoulders and the hips are never seen."});
  if (!has_human_proportions(tracks)) {
    warnings.push_back({"odd-proportions", join({"in the layout ", layout.name,
                                                 ", these points lack a person's proportions."})});
  }
  return {std::move(tracks), &layout};
}

Recognised by_proportions(const Recording& recording) {
  const size_t count = recording.point_count();
  std::vector<Recognised> fits;
  std::string tried;
  std::string known;
  std::vector<int32_t> last;
  for (const Layout& layout : layouts()) {
    known += join({known.empty() ? "" : ", ", layout.name, " (", layout.counts[0], ")"});
    if (std::ranges::count(layout.counts, count) == 0 || layout.landmarks(count) == last) continue;
    last = layout.landmarks(count);
    tried += join({tried.empty() ? "" : " or ", layout.name});
    PointTracks tracks = tracks_under(recording, last);
    if (is_enough(tracks) && has_human_proportions(tracks))
      fits.push_back({std::move(tracks), &layout});
  }
  if (fits.size() == 1) return std::move(fits[0]);
  if (fits.size() > 1) {
    fail("bad-keypoints", {"these ", count, " points make a person as ", fits[0].layout->name,
                           " and as ", fits[1].layout->name, ". Choose with --layout (layout)."});
  }
  const char* names =
      recording.names.empty() ? "They have no names" : "Their names are not a person's";
  if (tried.empty()) {
    fail("unknown-motion", {"these are ", count, " points a frame. ", names,
                            " (it takes both shoulders, and hips or elbows, as in left_shoulder), "
                            "and no layout has that many: ",
                            known, "."});
  }
  fail("unknown-motion", {"these ", count, " points do not make a person as ", tried, ". ", names,
                          ". Name them, or insist with --layout (layout)."});
}

Recognised by_any_means(const Recording& recording, Warnings& warnings) {
  if (recording.layout != nullptr) return by_given_layout(recording, warnings);
  const std::vector<int32_t> named = landmarks_named(recording.names);
  PointTracks tracks = tracks_under(recording, named);
  if (!is_enough(tracks)) return by_proportions(recording);
  // A layout also says which way is usually up.
  const auto found = std::ranges::find_if(layouts(), [&](const Layout& layout) {
    return layout.up_y < 0 && std::ranges::count(layout.counts, named.size()) > 0;
  });
  return {std::move(tracks), found == layouts().end() ? nullptr : &*found};
}

}  // namespace

Recognised recognise(const Recording& recording, Warnings& warnings) {
  check_limit(static_cast<double>(recording.frame_count), limits::kKeypointFrames,
              "the number of frames");
  check_clip_size(recording.frame_count, mark::kCount, 1 / recording.fps.value_or(1));
  refuse_image_points(recording);
  Recognised found = by_any_means(recording, warnings);
  const double fps =
      recording.fps.value_or(found.layout != nullptr ? found.layout->fps : Layout().fps);
  found.tracks.frame_time = 1 / fps;
  if (!recording.fps) {
    warnings.push_back({"rate-assumed", join({"it states no frame rate, so ", fps,
                                              " fps is used. If that is wrong, give --fps."})});
  }
  return found;
}

}  // namespace marrow::ik
