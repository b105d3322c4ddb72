#pragma once

#include "arrays.h"
#include "ik/fly/model.h"
#include "ik/fly/tracks.h"

/// web/src/ik/fly/native.ts gives the shapes of these values.
namespace marrow::js {

template <class Read>
auto read_each(Value list, Read read) {
  std::vector<decltype(read(list))> items;
  const size_t length = length_of(list);
  items.reserve(length);
  for (size_t i = 0; i < length; ++i) items.push_back(read(list.at(i)));
  return items;
}

fly::Chain read_fly_chain(Value chain);
fly::Model read_fly_model(Value model);

/// The recording's chosen columns.
fly::Keypoints read_recording(Value recording);

}  // namespace marrow::js
