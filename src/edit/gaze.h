#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/character.h"

namespace marrow {

/// A gaze is a yaw to the character's left and a pitch downward, in degrees, for each frame.
std::vector<double> gaze_from_rotations(std::span<const Quat> rotations);
std::vector<Quat> rotations_from_gaze(std::span<const double> gaze);

/// VRM's range map: `degrees` of gaze, or more, give `output`.
struct GazeRange {
  double degrees;
  double output;
};

/// Left, right, down and up.
template <class T>
using ByDirection = std::array<T, 4>;

/// Each direction's output in each frame.
ByDirection<std::vector<double>> gaze_outputs(std::span<const double> gaze,
                                              const ByDirection<GazeRange>& ranges);

/// An eye bone's local rotations, where the outputs are degrees. VRM 0.x faces -Z.
std::vector<Quat> eye_rotations(const Bones& bones, int32_t eye, std::span<const double> gaze,
                                const ByDirection<GazeRange>& ranges, bool faces_minus_z);

}  // namespace marrow
