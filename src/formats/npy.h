#pragma once

#include <optional>
#include <string>

#include "base/ndarray.h"

namespace marrow {

/// How an array lies in its file.
struct NpyLayout {
  bool big_endian = false;
  bool fortran_order = false;
};

struct NpyHeader {
  std::string descr;           // the element type as the file gives it, such as "<f4"
  std::optional<Dtype> dtype;  // absent for Python objects, records and dates
  Shape shape;
  NpyLayout layout;
  size_t data_offset = 0;
};

NpyHeader read_npy_header(ByteView file);

/// Takes over the file's buffer. Fails on a type that has no Dtype: nothing is ever unpickled.
NdArray read_npy(Bytes file);

/// What comes before an array's data in its file. The data need not be there.
Bytes npy_prefix(const NdArray& array, NpyLayout layout = {});

/// The same bytes as numpy.save.
Bytes write_npy(const NdArray& array, NpyLayout layout = {});

}  // namespace marrow
