#include "bind.h"
#include "track_values.h"

namespace marrow::js {

namespace {

Value role_names() {
  const Value names = new_list();
  for (size_t role = 0; role < kRoles; ++role) names.push(new_string(role_name(role)));
  return names;
}

Value skeleton_matrices(Value value) {
  const Skeleton skeleton = read_skeleton(value, "bad-rig");
  return new_object({{"locals", new_matrices(skeleton.rest_locals())},
                     {"worlds", new_matrices(skeleton.rest_worlds())}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(matching) {
  expose<role_names>("roleNames");
  expose<skeleton_of_bones>("skeletonOfBones");
  expose<skeleton_matrices>("restMatrices");
  expose<match_clip>("matchJoints");
}

}  // namespace marrow::js
