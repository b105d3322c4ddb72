#pragma once

#include <cstdint>
#include <vector>

namespace marrow {

enum class EventKind : uint8_t {
  kFinished,
  kLoop,
  kMarker,    // `index` counts the clip's markers
  kFootstep,  // `index` is the side
  kReturned,  // a clip that was played once has handed back; `index` is its action
};

constexpr uint32_t bit_of(EventKind kind) { return 1U << static_cast<uint32_t>(kind); }

struct PlayEvent {
  EventKind kind;
  uint32_t index;
  uint32_t clip;
  uint32_t layer;
};

/// Collects the events of an update that someone listens for.
struct EventQueue {
  std::vector<PlayEvent> events;
  uint32_t wanted = bit_of(EventKind::kReturned);
  uint32_t layer = 0;  // whose events these are

  void send(EventKind kind, uint32_t clip, uint32_t index = 0) {
    if ((wanted & bit_of(kind)) != 0) events.push_back({kind, index, clip, layer});
  }
};

/// A moment of a clip that sends an event.
struct Cue {
  double time;
  EventKind kind;
  uint32_t index;
};

}  // namespace marrow
