#pragma once

#include "base/error.h"
#include "base/ndarray.h"

/// SMPL parameters under other keys than AMASS's.
namespace marrow {

/// Whether it is a key of the smplx package, GVHMR or WHAM.
bool is_other_smpl_key(std::string_view name);

/// Gives those AMASS's names and shapes. A tracker's world parameters win over its camera's.
void use_amass_keys(Members& members, Warnings& warnings);

/// Motion-X's frames x 322. Fails with `unknown-motion` on any other array.
Members members_of_motion_x(const NdArray& rows);

}  // namespace marrow
