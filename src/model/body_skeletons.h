#pragma once

#include <cstdint>
#include <string_view>

#include "model/skeleton.h"

/// The skeletons of Kimodo's motions and of the body models: metres, +Y up, facing +Z.
namespace marrow {

enum class BodySkeleton : uint8_t { kSmplx22, kSmpl, kSmplh, kSmplx, kSoma30, kSoma77, kG1 };

/// The SMPL family's first joints, which all of it shares.
constexpr size_t kSmplBodyJoints = 22;
/// The finger joints of both hands, left first. They are the last of SMPL-H and SMPL-X.
constexpr size_t kSmplFingerJoints = 30;

/// The root's offset is its rest position. In the SMPL family the first 22 joints are Kimodo's;
/// the others are nominal, since only a model knows them.
Skeleton body_skeleton(BodySkeleton which);

/// Such as "somaskel30".
std::string_view name_of(BodySkeleton which);

}  // namespace marrow
