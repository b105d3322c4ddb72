#pragma once

#include <cstdint>

#include "ik/observations.h"

namespace marrow::ik {

enum class Mode : uint8_t {
  kQuickIk,   // fixed damping, every step taken, limits by clamping
  kAdaptive,  // descent from the best pose that kQuickIk passes through, so never worse than it
};

/// The defaults are QuickIK's.
struct SolverOptions {
  Mode mode = Mode::kQuickIk;
  size_t max_iterations = 10;  // for each of kAdaptive's stages
  double damping = 1e-6;
  double neutral_weight = 1e-3;
  double position_tolerance = 1e-3;
  double angle_tolerance = 1e-3;
  View view;
};

/// How one frame's solve ended.
struct Outcome {
  double objective = 0;
  uint32_t iterations = 0;
  bool converged = false;
};

}  // namespace marrow::ik
