#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/clip.h"

namespace marrow {

/// Whether a clip's own local values suit another skeleton.
enum class Fit : uint8_t {
  kSame,      // it was made for this one
  kUnproven,  // few joints match, or their lengths differ
  kContrary,  // bones of one name run different ways, so the body would be bent out of shape
};

struct JointMatch {
  std::vector<int32_t> nodes;  // for each of the clip's joints: the target's, or kNoJoint
  Fit fit;
};

/// What a target's names do not tell. Either may be empty.
struct MatchHints {
  std::vector<std::string> aliases;  // a second name for each joint
  std::vector<uint8_t> is_bone;      // as against a mesh or a group
};

/// As three.js's loaders leave a name.
std::string sanitised(std::string name);

/// Names decide, whether or not a loader has taken their punctuation out. Where they repeat or are
/// empty, the node that sits in the tree as the joint does wins.
JointMatch match_joints(const Clip& clip, const Skeleton& target, const MatchHints& hints = {});

}  // namespace marrow
