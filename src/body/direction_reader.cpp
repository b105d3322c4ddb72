#include "body/direction_reader.h"

#include <cmath>

#include "base/error.h"
#include "base/limits.h"

namespace marrow {
namespace {

/// Walks an array of shape (vertices, 3, directions) in its file's order.
struct DirectionCursor {
  size_t coordinates = 0;
  size_t directions = 0;
  bool fortran_order = false;
  size_t coordinate = 0;
  size_t direction = 0;

  void advance() {
    if (!fortran_order) {
      if (++direction < directions) return;
      direction = 0;
      ++coordinate;
      return;
    }
    coordinate += 3;
    if (coordinate < coordinates) return;
    coordinate = (coordinate + 1) % 3;
    if (coordinate == 0) ++direction;
  }
};

}  // namespace

std::pair<Directions, Directions> read_directions(const RangedArchive& archive,
                                                  std::string_view name, size_t vertices,
                                                  FunctionRef<size_t(size_t)> first_count) {
  Directions first;
  Directions second;
  DirectionCursor cursor;
  const auto begin = [&](const NpyHeader& header) {
    const Shape& shape = header.shape;
    if (shape.size() != 3 || shape[0] != vertices || shape[1] != 3) {
      fail("bad-body", {"it has shape ", shape_text(shape), "; it needs (", vertices, ", 3, n)."});
    }
    cursor = {vertices * 3, shape[2], header.layout.fortran_order};
    first = Directions(cursor.coordinates, first_count(shape[2]));
    second = Directions(cursor.coordinates, shape[2] - first.count());
  };
  const auto take = [&](std::span<const float> values) {
    DirectionCursor at = cursor;
    const size_t split = first.count();
    for (const float value : values) {
      if (!(std::abs(value) <= static_cast<float>(limits::kMagnitude))) {
        fail("bad-body", {"[", at.coordinate / 3, ", ", at.coordinate % 3, ", ", at.direction,
                          "] is not finite, or is too large."});
      }
      if (at.direction < split) {
        first.at(at.coordinate, at.direction) = value;
      } else {
        second.at(at.coordinate, at.direction - split) = value;
      }
      at.advance();
    }
    cursor = at;
  };
  archive.stream(name, begin, take);
  return {std::move(first), std::move(second)};
}

}  // namespace marrow
