#include "render/stage.h"

#include <limits>

#include "base/rotation.h"
#include "render/samples.h"

namespace marrow::render {
namespace {

Quad spread(F32x4 v) { return {splat_lane<0>(v), splat_lane<1>(v), splat_lane<2>(v)}; }

Quad transformed(const simd::Matrix& m, const Quad& q, F32x4 origin) {
  const auto row = [&](int i) { return q.x * m.x[i] + q.y * m.y[i] + q.z * m.z[i] + origin[i]; };
  return {row(0), row(1), row(2)};
}

/// Where four lines are inside the cube from -1 to 1, and the face by which they enter.
struct Crossing {
  F32x4 enter = splat(-std::numeric_limits<float>::infinity());
  F32x4 leave = splat(std::numeric_limits<float>::infinity());
  I32x4 face{};

  Crossing(const Quad& from, const Quad& along) {
    narrow(from.x, along.x, 0);
    narrow(from.y, along.y, 2);
    narrow(from.z, along.z, 4);
  }

  void narrow(F32x4 from, F32x4 along, int32_t low_face) {
    const F32x4 to_low = (-1 - from) / along;
    const F32x4 to_high = (1 - from) / along;
    const F32x4 first = simd::min(to_low, to_high);
    const I32x4 side = to_high < to_low;
    face = first > enter ? low_face - side : face;
    enter = simd::max(enter, first);
    leave = simd::min(leave, simd::max(to_low, to_high));
  }
};

}  // namespace

Stage::Stage(bool has_floor, const std::optional<SceneBox>& box)
    : has_floor_(has_floor), has_box_(box.has_value()) {
  if (!box) return;
  const Quat turn = rotation_about(Vec3::UnitY(), box->yaw_degrees);
  to_cube_ =
      to_simd(inverse(compose({Vec3(box->x, box->size.y() / 2, box->z), turn, box->size / 2})));
  box_axes_ = to_simd(compose({.rotation = turn}));
}

Quad Stage::rays(const View& view, F32x4 u, F32x4 v) {
  return transformed(view.to_world, {(u - view.cx) / view.fx, (v - view.cy) / view.fy, splat(1)},
                     splat(0));
}

Quad Stage::rays(const View& view, int32_t x, int32_t y) {
  return rays(view, __builtin_convertvector(kSampleX + x * kSubpixels, F32x4) / kSubpixels,
              __builtin_convertvector(kSampleY + y * kSubpixels, F32x4) / kSubpixels);
}

Stage::Hits Stage::trace(const View& view, const Quad& rays) const {
  Hits hits{splat(0), I32x4{}};
  const auto meet = [&](I32x4 is_hit, F32x4 closeness, I32x4 kind) {
    const I32x4 wins = is_hit & (closeness > hits.closeness) & (closeness * view.near <= 1);
    hits = {wins ? closeness : hits.closeness, wins ? kind : hits.kind};
  };
  const F32x4 eye = view.to_world.origin;
  if (has_floor_ && eye[1] > 0) meet(rays.y < 0, rays.y / -eye[1], I32x4{} + kFloor);
  if (has_box_) {
    const Crossing crossing(spread(to_cube_.point(eye)), transformed(to_cube_, rays, splat(0)));
    meet(crossing.enter <= crossing.leave, 1 / crossing.enter, crossing.face + kBox);
  }
  return hits;
}

I32x4 Stage::shades(const Quad& points, F32x4 to_light) const {
  if (!has_box_) return I32x4{};
  const Crossing crossing(transformed(to_cube_, points, to_cube_.origin),
                          spread(to_cube_.direction(to_light)));
  return (crossing.enter <= crossing.leave) & (crossing.leave > 0);
}

F32x4 Stage::normal(int32_t kind) const {
  if (kind < kBox) return F32x4{0, kind == kFloor ? 1.0F : 0.0F, 0, 0};
  F32x4 axis = splat(0);
  axis[(kind - kBox) / 2] = (kind - kBox) % 2 == 0 ? -1 : 1;
  return box_axes_.direction(axis);
}

}  // namespace marrow::render
