#include "body/body_file.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/statistics.h"
#include "formats/member_reader.h"
#include "formats/zip_entry.h"

namespace marrow {

BodyFile read_body_file(RangedFile file) {
  if (as_text(file.range(0, 2)) != "PK") {
    fail(
        "bad-body",
        {"this is not an npz. A .pkl model is never opened, because unpickling runs code. Download "
         "the .npz from https://smpl-x.is.tue.mpg.de, or convert a .pkl that you trust with "
         "numpy.savez, as docs/bodies.md shows."});
  }
  const RangedArchive archive(file);
  if (!archive.has("bind_vertices") && !archive.has("v_template")) {
    fail("bad-body", {"this is not a body model: it has neither the member v_template of the SMPL "
                      "family nor SOMA's bind_vertices."});
  }
  return archive.has("v_template") ? read_smpl(archive) : read_soma(archive);
}

std::vector<float> read_vertices(const Members& members, std::string_view name) {
  std::vector<float> values =
      MemberReader(members, "bad-body").floats(name, {MemberReader::kAny, 3});
  if (values.empty()) fail("bad-body", {"the member ", name, " has no vertices."});
  check_limit(values.size(), limits::kVertices * 3, "the number of vertex coordinates");
  const size_t bad = first_beyond(values, limits::kMagnitude);
  if (bad < values.size()) fail("bad-body", {name, "[", bad / 3, "] is too large."});
  return values;
}

std::vector<uint32_t> read_indices(const Members& members, std::string_view name,
                                   const Shape& shape, size_t bound) {
  const std::vector<int32_t> values = MemberReader(members, "bad-body").integers(name, shape);
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] < 0 || std::cmp_greater_equal(values[i], bound)) {
      fail("bad-body", {name, "[", i / shape.back(), "] holds ", values[i],
                        "; it must be from 0 to ", bound - 1, "."});
    }
  }
  return {values.begin(), values.end()};
}

std::vector<float> read_weights(const Members& members, std::string_view name, const Shape& shape) {
  // Solved weights can miss zero by a hair.
  constexpr float kWeightRounding = 1e-6F;
  std::vector<float> weights = MemberReader(members, "bad-body").floats(name, shape);
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] < -kWeightRounding) {
      fail("bad-body",
           {name, "[", i / shape.back(), "] holds the negative weight ", weights[i], "."});
    }
    if (weights[i] > limits::kMagnitude)
      fail("bad-body", {name, "[", i / shape.back(), "] is too large."});
    weights[i] = std::max(weights[i], 0.0F);
  }
  return weights;
}

}  // namespace marrow
