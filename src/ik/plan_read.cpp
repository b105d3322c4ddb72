#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "ik/body_plan.h"
#include "ik/json.h"

namespace marrow::ik {
namespace {

constexpr size_t kMaxUnknownKeys = 1000;

/// One object of the file, which knows how a message should name it.
class PlanObject {
 public:
  PlanObject(const Json& object, std::string place) : object_(&object), place_(std::move(place)) {
    if (!object.is_object()) fail("bad-plan", {place_, " must be a JSON object."});
  }

  [[nodiscard]] const std::string& place() const { return place_; }

  [[noreturn]] void refuse(const char* key, std::string_view wanted) const {
    fail("bad-plan", {place_, " needs \"", key, "\" to be ", wanted, "."});
  }

  /// Null when absent.
  const Json& operator[](const char* key) const {
    static const Json absent;
    const auto found = object_->find(key);
    return found == object_->end() ? absent : *found;
  }

  [[nodiscard]] double number(const char* key) const {
    if (!(*this)[key].is_number()) refuse(key, "a number");
    return (*this)[key].get<double>();
  }

  [[nodiscard]] double weight() const {
    return (*this)["weight_scaler"].is_null() ? 1 : number("weight_scaler");
  }

  [[nodiscard]] std::string text(const char* key) const {
    if (!(*this)[key].is_string()) refuse(key, "a string");
    return (*this)[key].get<std::string>();
  }

  [[nodiscard]] const Json& list(const char* key) const {
    if (!(*this)[key].is_array()) refuse(key, "a list");
    return (*this)[key];
  }

  [[nodiscard]] std::vector<double> numbers(const char* key, size_t count) const {
    const Json& items = (*this)[key];
    if (!items.is_array() || items.size() != count ||
        !std::all_of(items.begin(), items.end(), std::mem_fn(&Json::is_number))) {
      refuse(key, join({"a list of ", count, " numbers"}));
    }
    return items.get<std::vector<double>>();
  }

  [[nodiscard]] Extensions extensions() const {
    Extensions found;
    for (const auto& [key, value] : object_->items()) {
      if (key.starts_with("x-")) found.emplace(key, json_text(value));
    }
    return found;
  }

  /// Notes each key that is neither among `names` nor an extension.
  void note_unknown(std::initializer_list<const char*> names, std::vector<UnknownKey>& keys) const {
    for (const auto& item : object_->items()) {
      const std::string& key = item.key();
      if (key.starts_with("x-") || std::ranges::count(names, key) > 0) continue;
      std::vector<std::string> absent;
      for (const char* name : names) {
        if (!object_->contains(name)) absent.emplace_back(name);
      }
      const auto is_same = [&](const UnknownKey& other) {
        return other.key == key && other.absent == absent;
      };
      if (keys.size() < kMaxUnknownKeys && std::ranges::none_of(keys, is_same)) {
        keys.push_back({key, place_, std::move(absent)});
      }
    }
  }

 private:
  const Json* object_;
  std::string place_;
};

Dof read_dof(const PlanObject& object, std::vector<UnknownKey>& unknown) {
  object.note_unknown({"name", "type", "axis", "neutral", "limits", "weight_scaler"}, unknown);
  const Json& type = object["type"];
  if (type != "hinge" && type != "slide") object.refuse("type", R"("hinge" or "slide")");
  Dof dof{.type = type == "hinge" ? DofType::kHinge : DofType::kSlide,
          .axis = load_vec3(object.numbers("axis", 3).data()),
          .neutral = object.number("neutral"),
          .weight = object.weight(),
          .extensions = object.extensions()};
  if (object["name"].is_string()) dof.name = object.text("name");
  if (!object["limits"].is_null()) {
    const std::vector<double> range = object.numbers("limits", 2);
    dof.lower = range[0];
    dof.upper = range[1];
  }
  return dof;
}

PlanJoint read_joint(const Json& value, const std::string& name,
                     const std::map<std::string, int32_t>& indices,
                     std::vector<UnknownKey>& unknown) {
  const PlanObject object(value, join({"the body plan's joint ", quote(name)}));
  object.note_unknown({"name", "parent", "offset_pos", "offset_quat", "dofs", "weight_scaler"},
                      unknown);
  const std::vector<double> wxyz = object.numbers("offset_quat", 4);
  PlanJoint joint{.name = name,
                  .offset = load_vec3(object.numbers("offset_pos", 3).data()),
                  .rotation = Quat(wxyz[0], wxyz[1], wxyz[2], wxyz[3]),
                  .weight = object.weight(),
                  .extensions = object.extensions()};
  if (!object["parent"].is_null()) {
    const std::string parent = object.text("parent");
    const auto found = indices.find(parent);
    if (found == indices.end()) object.refuse("parent", "a joint's name, not " + quote(parent));
    joint.parent = found->second;
  }
  const Json& dofs = object.list("dofs");
  check_limit(dofs.size(), limits::kDegreesOfFreedom, "the body plan's DOF count");
  for (const Json& dof : dofs) {
    joint.dofs.push_back(
        read_dof({dof, join({"DOF ", joint.dofs.size(), " of ", object.place()})}, unknown));
  }
  return joint;
}

/// deeperfly's plans name an angle only in an extension.
std::string given_name(const Dof& dof) {
  const auto label = dof.extensions.find("x-deeperfly-angle");
  if (!dof.name.empty() || label == dof.extensions.end()) return dof.name;
  const Json name = parse_json(as_byte_view(label->second), "bad-plan", label->first);
  return name.is_string() ? name.get<std::string>() : "";
}

}  // namespace

std::vector<std::string> dof_names(const BodyPlan& plan) {
  std::vector<std::string> names;
  for (const PlanJoint& joint : plan.joints) {
    for (size_t i = 0; i < joint.dofs.size(); ++i) {
      const std::string given = given_name(joint.dofs[i]);
      names.push_back(given.empty() ? join({joint.name, "-", i}) : given);
    }
  }
  return names;
}

BodyPlan read_body_plan(ByteView json) {
  const Json document = parse_json(json, "bad-plan", "the body plan");
  const PlanObject object(document, "the body plan");
  const Json& fixed_base = object["fixed_base"];
  if (!fixed_base.is_null() && !fixed_base.is_boolean()) {
    object.refuse("fixed_base", "true or false");
  }
  const Json& joints = object.list("joints");
  check_limit(joints.size(), limits::kJoints, "the body plan's joint count");

  std::vector<std::string> names;
  std::map<std::string, int32_t> indices;
  for (const Json& joint : joints) {
    const auto index = static_cast<int32_t>(names.size());
    names.push_back(PlanObject(joint, join({"the body plan's joint ", index})).text("name"));
    indices.emplace(names.back(), index);
  }
  BodyPlan plan{.fixed_base = fixed_base == true, .extensions = object.extensions()};
  object.note_unknown({"joints", "fixed_base"}, plan.unknown_keys);
  for (size_t j = 0; j < names.size(); ++j) {
    plan.joints.push_back(read_joint(joints[j], names[j], indices, plan.unknown_keys));
  }
  check_and_normalise(plan);
  return plan;
}

}  // namespace marrow::ik
