#pragma once

#include <array>
#include <vector>

#include "humanoid/body_frames.h"
#include "model/clip.h"

namespace marrow {

/// A body at one moment, as far as that shows which way is up and where the floor is.
struct Moment {
  struct Foot {
    Vec3 hip;
    Vec3 ankle;
    Vec3 ball;
    Vec3 up;  // square to its sole
    bool is_still;
  };
  /// A joint, and the flesh round it.
  struct Part {
    Vec3 centre;
    double radius;
  };

  double time;
  std::array<Foot, 2> feet;
  Vec3 hips;
  Vec3 shoulders;
  std::array<Part, 9> parts;
};

/// A clip's moments, and what can be measured of them along any axis. Lengths are the clip's own.
class Footing {
 public:
  /// The clip must have every joint of `body`, and the world's axes.
  Footing(const Clip& clip, const Humanoid& body, const BodyFrames& frames);

  [[nodiscard]] const std::vector<Moment>& moments() const { return moments_; }
  [[nodiscard]] double leg() const { return leg_; }

  /// The height that a flat foot's ball would have.
  [[nodiscard]] double sole(const Moment::Foot& foot, const Vec3& up) const;
  [[nodiscard]] const Moment::Foot& lower_foot(const Moment& moment, const Vec3& up) const;
  [[nodiscard]] bool stands(const Moment& moment, const Vec3& up) const;
  /// The floor that the body would rest on, in the same terms as `sole`.
  [[nodiscard]] double underside(const Moment& moment, const Vec3& up) const;

  /// The moments in which it stands on a still foot.
  [[nodiscard]] std::vector<const Moment*> plants(const Vec3& up) const;
  /// Whether both feet are set down in new places, and the hips go with them.
  [[nodiscard]] bool walks(std::span<const Moment* const> plants, const Vec3& up) const;

 private:
  std::vector<Moment> moments_;
  double leg_;
  double ankle_rise_;
};

}  // namespace marrow
