#pragma once

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "base/error.h"
#include "base/geometry.h"

namespace marrow {

/// "code: message" of the Error that `call` throws, or "no error".
template <class Call>
std::string failure_of(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return join({error.code(), ": ", error.what()});
  }
  return "no error";
}

#define EXPECT_FAILURE(call, text) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, text, failure_of([&] { (void)(call); }))

/// The same numbers with every standard library.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  double between(double low, double high) { return low + (high - low) * engine_() / 0x1p32; }
  uint32_t below(size_t bound) { return engine_() % bound; }
  Vec3 vector(double reach = 1) {
    return Vec3{between(-1, 1), between(-1, 1), between(-1, 1)} * reach;
  }
  Quat rotation() { return Quat(Eigen::AngleAxisd{between(-3.14, 3.14), vector().normalized()}); }

 private:
  std::mt19937 engine_;
};

}  // namespace marrow
