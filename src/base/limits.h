#pragma once

#include <cstddef>

/// Every size limit, each well above real use. docs/limits.md lists them for users, and
/// web/src/core/limits.ts repeats those that TypeScript checks. A test holds both to this file.
namespace marrow::limits {

constexpr size_t kFileBytes = size_t{512} << 20;
constexpr size_t kLongBvhBytes = 4'000'000'000;  // one that is read in pieces
constexpr size_t kInflatedBytes = size_t{1} << 30;
// As much as Node writes in one call, and as plain zip records describe for every reader.
constexpr size_t kWrittenBytes = 2'147'483'647;
constexpr size_t kArchiveMembers = 65'000;
constexpr size_t kArrayDimensions = 64;
constexpr size_t kArrayStrings = 4'000'000;
constexpr size_t kNpyHeaderBytes = size_t{64} << 10;
constexpr size_t kRecordBytes = size_t{1} << 20;  // a camera's or a bone map's JSON
constexpr size_t kJsonNesting = 64;
constexpr size_t kFbxNesting = 64;
constexpr size_t kFbxItems = 16'000'000;  // records and values; an array is one

constexpr size_t kJoints = 4096;
constexpr size_t kFrames = 2'000'000;
constexpr size_t kJointSamples = 40'000'000;    // frames times joints
constexpr size_t kReducedSamples = 10'000'000;  // the same, where keys are dropped
constexpr double kMinFrameSeconds = 1e-4;
constexpr double kMaxFrameSeconds = 3600;
// Smoothing takes a number of passes that grows with the square of the rate.
constexpr double kFilterFps = 1000;
// Past this, squares overflow a float and angles keep no fraction of a turn.
constexpr double kMagnitude = 1e12;

// CozyClay's own bounds.
constexpr size_t kTakeFrames = 24'000;
constexpr double kTakeFps = 240;
constexpr size_t kTakeBytes = size_t{192} << 20;

constexpr size_t kVertices = 8'000'000;
constexpr size_t kFaces = 16'000'000;
constexpr size_t kSkinWeights = 64'000'000;  // vertices times the most weights on one
constexpr size_t kMorphs = 65'536;
constexpr size_t kInBetweens = 256;
constexpr size_t kRigMetadataBytes = size_t{4} << 20;
constexpr size_t kShapeDirections = 4096;
// Members times bones: what fills a texture of 4096 by 4096.
constexpr size_t kCrowdMatrices = size_t{4096} * 1024;
// Finding a 2D blend's triangle takes time that grows with the cube of this.
constexpr size_t kBlendClips = 64;
constexpr size_t kLapsInOneUpdate = 10'000;  // that send events

constexpr size_t kCameraSide = 32'768;
constexpr size_t kImageSide = 8192;
constexpr size_t kImagePixels = size_t{4096} * 4096;
constexpr size_t kRenderCameras = 256;
constexpr size_t kRenderWorkers = 256;
constexpr size_t kRenderCharacters = 32;
constexpr size_t kSceneSamples = 1'000'000;

constexpr size_t kBodyPlanBytes = size_t{16} << 20;
constexpr size_t kDegreesOfFreedom = 4096;
constexpr size_t kAngleSamples = 48'000'000;  // frames times DOFs
constexpr size_t kKeypointFrames = 250'000;   // of a person
// JSON and CSV take many times their size once they are parsed.
constexpr size_t kKeypointTextBytes = size_t{256} << 20;
constexpr size_t kKeypointTextValues = 12'000'000;
constexpr size_t kSolverIterations = 100'000;

constexpr size_t kPackTextBytes = size_t{16} << 20;
constexpr size_t kPackFiles = 50'000;
constexpr size_t kPackChains = 16;
// Calibrating a chain takes time that grows with the cube of its size.
constexpr size_t kChainJoints = 64;

}  // namespace marrow::limits
