#pragma once

#include <emscripten/bind.h>

#include <cstdint>
#include <memory>
#include <type_traits>

#include "value.h"

namespace marrow::js {

/// Hands the exception in flight to JavaScript's `onError({code, message})`.
void report_current_exception();

template <class T>
using Wire = std::conditional_t<std::is_same_v<T, Value>, emscripten::val, T>;

/// An exception that unwound into JavaScript would carry no message and leak the stack. So it stops
/// here, and the TypeScript side throws once the call has returned.
template <auto Function>
struct Guarded;

template <class Result, class... Args, Result (*Function)(Args...)>
struct Guarded<Function> {
  // NOLINTNEXTLINE(performance-unnecessary-value-param): embind takes numbers by value only.
  static Wire<Result> call(Wire<Args>... args) {
    struct Scope {
      ~Scope() { Value::release_all(); }
    } const scope;
    try {
      if constexpr (std::is_same_v<Result, Value>) {
        return Function(Args(args)...).get();
      } else {
        return Function(Args(args)...);
      }
    } catch (...) {
      report_current_exception();
      return Wire<Result>();
    }
  }
};

template <auto Function>
void expose(const char* name) {
  emscripten::function(name, &Guarded<Function>::call);
}

/// What a JavaScript handle owns. JavaScript knows it by its address, and frees it with `release`.
struct Resource {
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

using Address = uintptr_t;

inline Address adopt(std::unique_ptr<Resource> resource) {
  return reinterpret_cast<Address>(resource.release());
}

template <class T>
T& resource_at(Address address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): JavaScript holds the pointer as a number.
  return *static_cast<T*>(reinterpret_cast<Resource*>(address));
}

}  // namespace marrow::js
