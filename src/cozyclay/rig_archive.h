#pragma once

#include <string>

#include "base/bytes.h"
#include "model/character.h"

/// CozyClay's rig archive, version 1. docs/formats.md lists its members.
namespace marrow {

/// Fails with `bad-rig` or `bad-skin-weights`, naming the member. The format holds no normals, so
/// smooth ones are made.
Character read_rig_archive(ByteView archive);

struct RigProvenance {
  std::string model;
  std::string source;
};

/// Fails with `bad-rig-dump`, `bone-order` or `bad-skin-weights` on what the format cannot hold.
Bytes write_rig_archive(const Character& character, const RigProvenance& provenance);

}  // namespace marrow
