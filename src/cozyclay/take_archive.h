#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "cozyclay/take.h"

namespace marrow {

/// Reads a CozyClay take, with CozyClay's checks. Other number types and Fortran order are read
/// too; CozyClay refuses them, and a `not-studio-layout` warning says so.
Take read_take(ByteView archive, Warnings& warnings);

/// Fails on a take that CozyClay would not open.
Bytes write_take(const Take& take);

}  // namespace marrow
