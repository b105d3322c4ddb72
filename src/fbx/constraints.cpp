#include "fbx/constraints.h"

#include <algorithm>
#include <set>

namespace marrow::fbx {
namespace {

/// As against a source, a target or an up object. A HumanIK character links each of its bones.
bool is_moved(const Connection& link) {
  return link.object->type == "Model" &&
         (link.property.starts_with("Constrained") || link.property.ends_with("Link") ||
          link.property == "First Joint");
}

/// The takes in which a model has keys.
void add_takes_of(const Document& document, const Object& model, std::set<const Object*>& takes) {
  for (const Object* curves : model.sources_of("AnimationCurveNode")) {
    if (curves->sources_of("AnimationCurve").empty()) continue;
    for (const Connection& layer : curves->targets) {
      if (layer.object->type != "AnimationLayer") continue;
      document.spend(static_cast<double>(layer.object->targets.size()) * sizeof(Connection));
      for (const Connection& take : layer.object->targets) takes.insert(take.object);
    }
  }
}

}  // namespace

void warn_of_constraints(const Document& document, Warnings& warnings) {
  std::vector<const Object*> constraints;
  for (const Object& object : document.objects()) {
    if (object.type == "Constraint" && object.properties.number("Active", 1) != 0 &&
        object.properties.number("Weight", 1) != 0) {
      constraints.push_back(&object);
    }
  }
  if (constraints.empty()) return;
  std::set<const Object*> takes;
  for (const Object& object : document.objects()) {
    if (object.type == "Model") add_takes_of(document, object, takes);
  }
  std::erase_if(constraints, [&](const Object* constraint) {
    std::set<const Object*> baked;
    for (const Connection& link : constraint->sources) {
      if (is_moved(link)) add_takes_of(document, *link.object, baked);
    }
    // With no take to play, a character's control rig moves nothing.
    const bool matters =
        takes.empty() ? constraint->subtype != "Character" : baked.size() < takes.size();
    return !matters || std::ranges::none_of(constraint->sources, is_moved);
  });
  if (constraints.empty()) return;
  const std::string others =
      constraints.size() > 1 ? join({" and ", constraints.size() - 1, " more"}) : "";
  warnings.push_back(
      {"ignored-constraints",
       join({"what the constraint ", quote(document.text(constraints[0]->name)), others,
             " should move stays still, since constraints are not evaluated. Export the file "
             "again with its animation baked."})});
}

}  // namespace marrow::fbx
