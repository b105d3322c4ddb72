// The maths that a camera record's numbers reach. camera-record.mjs fuzzes the record's parser.
#include "camera/camera.h"

#include "camera/boxes.h"
#include "camera/framing.h"
#include "fuzz.h"

namespace marrow::fuzz {
namespace {

struct CameraNumbers {
  double width, height, fov_degrees, focal_mm, yaw, pitch, margin;
  std::array<double, 3> position, point;
};

}  // namespace

void run_camera(ByteView input) {
  if (input.size() != sizeof(CameraNumbers)) return;
  const auto given = load_unaligned<CameraNumbers>(input.data());
  const Vec3 position = load_vec3(given.position.data());
  const Vec3 point = load_vec3(given.point.data());
  const double focal = focal_from_fov(given.fov_degrees, given.height);
  fov_degrees_from_focal(focal_px_from_mm(given.focal_mm, given.width, given.height), given.height);
  focal_mm_from_px(focal, given.width, given.height);

  const Mat3 rotation = camera_rotation(given.yaw, given.pitch);
  require(!std::isfinite(given.yaw) || !std::isfinite(given.pitch) || rotation.isUnitary(1e-12),
          "finite angles give a rotation");
  const Projection project{world_to_camera(rotation, position, ViewAxes::kOpenCv), focal, focal,
                           given.width / 2, given.height / 2};
  const MarginSlopes slopes{margin_slope(focal, given.width, given.margin),
                            margin_slope(focal, given.height, given.margin)};
  SupportFinder finder(rotation, slopes);
  BoxContact contact;
  for (const Vec3& corner : SceneBox{point.x(), point.z(), given.yaw, position}.corners()) {
    finder.add(corner);
    contact.add(signed_distance(Box(point, position), project(corner)), 0);
  }
  require(!finder.support().hasNaN() && !std::isnan(contact.min_signed_distance), "NaN never wins");
  place_camera(finder.support(), rotation, slopes, 0.1);
}

Seeds camera_seeds() {
  const CameraNumbers seed{832, 480, 40, 35, 0.5, -0.2, 0.1, {1, 1.5, 4}, {0, 1, 0}};
  return {copy_of(as_byte_view(std::span(&seed, 1)))};
}

}  // namespace marrow::fuzz
