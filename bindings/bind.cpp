#include "bind.h"

#include <new>
#include <stdexcept>

#include "arrays.h"
#include "base/limits.h"

namespace marrow::js {
namespace {

void report(std::string_view code, std::string_view message) {
  const Value error = new_object({{"code", new_string(code)}, {"message", new_string(message)}});
  emscripten::val::module_property("onError")(error.get());
}

void release(Address address) { delete &resource_at<Resource>(address); }

size_t max_file_bytes() { return limits::kFileBytes; }

}  // namespace

void report_current_exception() {
  constexpr std::string_view kNoMemory =
      "there is not enough memory. Dispose of handles that are no longer used, or split the input.";
  try {
    throw;
  } catch (const Error& error) {
    report(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    report("out-of-memory", kNoMemory);
  } catch (const std::length_error&) {
    report("out-of-memory", kNoMemory);
  } catch (const std::exception& error) {
    report("internal", error.what());
  }
}

EMSCRIPTEN_BINDINGS(runtime) {
  expose<release>("release");
  expose<max_file_bytes>("maxFileBytes");
}

}  // namespace marrow::js
