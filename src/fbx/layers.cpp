#include "fbx/layers.h"

#include <algorithm>
#include <cmath>

namespace marrow::fbx {
namespace {

/// Keeps the sign, since a scale may mirror.
Vec3 to_the_power(Vec3 scale, double power) {
  for (double& factor : scale)
    factor = power == 0 ? 1 : std::copysign(std::pow(std::abs(factor), power), factor);
  return scale;
}

}  // namespace

LayerStack::LayerStack(const Document& document, const NodeTree& tree, const Object& stack) {
  for (const Object* layer : stack.sources_of("AnimationLayer")) {
    if (layer->properties.number("Mute", 0) == 0) add_layer(document, tree, *layer);
  }
}

void LayerStack::add_layer(const Document& document, const NodeTree& tree, const Object& source) {
  const Properties& own = source.properties;
  const double mode = own.number("BlendMode", 0);
  layers_.push_back({layers_.empty() || mode == 1 ? Layer::kReplaces
                     : mode == 0                  ? Layer::kAdds
                                                  : Layer::kBlends,
                     own.number("RotationAccumulationMode", 0) == 0,
                     own.number("ScaleAccumulationMode", 0) == 0, own.number("Weight", kPercent)});
  for (const auto& [curves, own_property] : source.sources) {
    if (curves->type != "AnimationCurveNode") continue;
    if (own_property == "Weight")
      layers_.back().weight_curve.emplace(document, *curves, Vec3::Constant(layers_.back().weight));
    if (!own_property.empty()) continue;
    for (const auto& [target, property] : curves->targets) {
      document.spend(sizeof(Driver));
      const auto term =
          static_cast<Term>(std::ranges::find(kTermNames, property) - kTermNames.begin());
      if (const Node* node = tree.find(target); node != nullptr && term != kTerms) {
        add_driver(target, term, {document, *curves, node->saved[term]});
      } else if (target->subtype == "BlendShapeChannel" && property == "DeformPercent") {
        add_driver(target, kTranslation, {document, *curves, Vec3::Zero()});
      }
    }
  }
}

void LayerStack::add_driver(const Object* target, Term term, CurveNode curves) {
  for (const Curve& curve : curves.curves()) {
    if (curve.times().empty()) continue;
    const auto [first, last] = range_.value_or(std::pair(INFINITY, -INFINITY));
    range_.emplace(std::min(first, curve.times().front()), std::max(last, curve.times().back()));
  }
  drivers_[target].push_back({layers_.size() - 1, term, std::move(curves)});
}

Vec3 LayerStack::layered(const Driver& driver, const Vec3& below, EulerOrder order,
                         double time) const {
  const Layer& layer = layers_[driver.layer];
  Vec3 own = driver.curves.at(time);
  if (layer.mode == Layer::kReplaces) return own;
  const double percent = layer.weight_curve ? layer.weight_curve->at(time).x() : layer.weight;
  const double weight = std::clamp(percent / kPercent, 0.0, 1.0);
  const double kept = layer.mode == Layer::kAdds ? 1 : 1 - weight;
  if (driver.term == kScaling && layer.multiplies_scales)
    return to_the_power(below, kept).cwiseProduct(to_the_power(own, weight));
  if (driver.term != kRotation || !layer.composes_rotations) return below * kept + own * weight;
  const Quat from = from_euler(below, order);
  const Quat to = from_euler(own, order);
  return euler_near(from.slerp(weight, layer.mode == Layer::kAdds ? from * to : to), order, below);
}

Terms LayerStack::terms_at(const Node& node, double time) const {
  Terms terms = node.saved;
  for (const Driver& driver : drivers_.at(node.model))
    terms[driver.term] = layered(driver, terms[driver.term], node.order, time);
  return terms;
}

double LayerStack::percent_at(const Object* channel, double saved, double time) const {
  Vec3 value = Vec3::Constant(saved);
  for (const Driver& driver : drivers_.at(channel)) value = layered(driver, value, {}, time);
  return value.x();
}

}  // namespace marrow::fbx
