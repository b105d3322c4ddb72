#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "cozyclay/take.h"

namespace marrow {

/// Reads a Studio take, with the Studio's checks. Other number types and Fortran order are read
/// too; the Studio refuses them, and a `not-studio-layout` warning says so.
Take read_take(ByteView archive, Warnings& warnings);

/// Fails on a take that the Studio would not open.
Bytes write_take(const Take& take);

}  // namespace marrow
