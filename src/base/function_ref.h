#pragma once

#include <type_traits>
#include <utility>

namespace marrow {

template <class Signature>
class FunctionRef;

/// A callback parameter that owns nothing, as C++26's std::function_ref. Each use of std::function
/// would add a vtable and type names to the wasm.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class Callable>
    requires std::is_class_v<Callable> && std::is_invocable_r_v<Result, const Callable&, Args...>
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* target, Args&&... args) -> Result {
          return (*static_cast<const Callable*>(target))(std::forward<Args>(args)...);
        }) {}

  // NOLINTNEXTLINE(performance-unnecessary-value-param): they are moved on.
  Result operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Args&&...);
};

}  // namespace marrow
