#pragma once

#include <cstddef>

/// Every size limit, each well above real use. docs/limits.md lists them for users.
namespace marrow::limits {

constexpr size_t kFileBytes = size_t{512} << 20;
constexpr size_t kInflatedBytes = size_t{1} << 30;
constexpr size_t kArchiveMembers = 65'000;
constexpr size_t kArrayDimensions = 64;
constexpr size_t kArrayStrings = 4'000'000;
constexpr size_t kNpyHeaderBytes = size_t{64} << 10;

constexpr size_t kJoints = 4096;
constexpr size_t kFrames = 2'000'000;
constexpr size_t kJointSamples = 16'000'000;  // frames times joints
constexpr double kMinFrameSeconds = 1e-4;
constexpr double kMaxFrameSeconds = 3600;
// Smoothing takes a number of passes that grows with the square of the rate.
constexpr double kFilterFps = 1000;
// Past this, squares overflow a float and angles keep no fraction of a turn.
constexpr double kMagnitude = 1e12;

// The Studio's own bounds.
constexpr size_t kTakeFrames = 24'000;
constexpr double kTakeFps = 240;
constexpr size_t kTakeBytes = size_t{192} << 20;

constexpr size_t kVertices = 8'000'000;
constexpr size_t kFaces = 16'000'000;
constexpr size_t kRigMetadataBytes = size_t{4} << 20;
constexpr size_t kShapeDirections = 4096;

constexpr size_t kImageSide = 8192;
constexpr size_t kImagePixels = size_t{4096} * 4096;

constexpr size_t kBodyPlanBytes = size_t{16} << 20;
constexpr size_t kJsonNesting = 64;
constexpr size_t kDegreesOfFreedom = 4096;
constexpr size_t kSolverIterations = 100'000;

}  // namespace marrow::limits
