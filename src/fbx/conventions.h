#pragma once

#include <array>
#include <cstdint>

#include "base/euler.h"

/// FBX's constants, for the reader and the writer alike.
namespace marrow::fbx {

constexpr double kTicksPerSecond = 46'186'158'000;
constexpr double kMetresPerCentimetre = 0.01;
constexpr double kPercent = 100;

/// Frames a second by `TimeMode`. Zero is for `CustomFrameRate`.
constexpr std::array<double, 19> kTimeModes{
    30, 120, 100,  60,         50, 48, 30, 30,         30 / 1.001, 30 / 1.001,
    25, 24,  1000, 24 / 1.001, 0,  96, 72, 60 / 1.001, 120 / 1.001};
constexpr int32_t kCustomTimeMode = 14;

/// By `RotationOrder`, whose names (XYZ, XZY, YZX, YXZ, ZXY, ZYX) give the innermost axis first.
constexpr std::array<EulerOrder, 6> kRotationOrders{
    {{2, 1, 0}, {1, 2, 0}, {0, 2, 1}, {2, 0, 1}, {1, 0, 2}, {0, 1, 2}}};

/// By `InheritType`: what a node takes of its parent's scale.
enum class Inherit : uint8_t {
  kPerAxis,      // each factor on the node's own axis, so without shear
  kMatrix,       // as a product of matrices
  kCompensated,  // none, but for its place: Maya's segment scale compensation
};

/// The `Creator` of Marrow's files.
constexpr const char* kCreator = "marrow-motion";
/// A take's user property for what a clip knows of itself, as JSON.
constexpr const char* kNotesProperty = "MarrowNotes";

// Blender's rule, which most tools that meet both have taken up: shininess = (10 (1 - roughness))².
constexpr double kRootOfFullShininess = 10;

}  // namespace marrow::fbx
