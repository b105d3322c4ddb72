#pragma once

#include <map>
#include <optional>
#include <vector>

#include "fbx/curve.h"
#include "fbx/nodes.h"

namespace marrow::fbx {

/// How a take's layers drive the nodes and the blend shape channels.
class LayerStack {
 public:
  LayerStack(const Document& document, const NodeTree& tree, const Object& stack);

  /// The times of its first key and its last. Nothing if it has none.
  [[nodiscard]] std::optional<std::pair<double, double>> key_range() const { return range_; }
  [[nodiscard]] bool drives(const Object* object) const { return drivers_.contains(object); }

  [[nodiscard]] Terms terms_at(const Node& node, double time) const;
  [[nodiscard]] double percent_at(const Object* channel, double saved, double time) const;

 private:
  struct Layer {
    enum Mode : uint8_t { kAdds, kReplaces, kBlends } mode;
    // Or else each component is treated as a plain number.
    bool composes_rotations;
    bool multiplies_scales;
    double weight;
    std::optional<CurveNode> weight_curve;
  };
  struct Driver {
    size_t layer;
    Term term;
    CurveNode curves;
  };

  void add_layer(const Document& document, const NodeTree& tree, const Object& source);
  void add_driver(const Object* target, Term term, CurveNode curves);
  [[nodiscard]] Vec3 layered(const Driver& driver, const Vec3& below, EulerOrder order,
                             double time) const;

  std::vector<Layer> layers_;
  std::map<const Object*, std::vector<Driver>> drivers_;  // from the lowest layer up
  std::optional<std::pair<double, double>> range_;
};

}  // namespace marrow::fbx
