#include "bind.h"

#include <cstdlib>
#include <new>
#include <stdexcept>

#include "arrays.h"

namespace marrow::js {
namespace {

void report(std::string_view code, std::string_view message) {
  const Value error = new_object({{"code", new_string(code)}, {"message", new_string(message)}});
  emscripten::val::module_property("onError")(error.get());
}

void release(Address address) { delete &resource_at<Resource>(address); }

void report_no_memory() {
  report("out-of-memory",
         "there is not enough memory. Dispose of handles that are no longer used, or split the "
         "input.");
}

}  // namespace

void report_current_exception() {
  try {
    throw;
  } catch (const Error& error) {
    report(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    report_no_memory();
  } catch (const std::length_error&) {
    report_no_memory();
  } catch (const std::exception& error) {
    report("internal", error.what());
  }
}

EMSCRIPTEN_BINDINGS(runtime) { expose<release>("release"); }

}  // namespace marrow::js

/// Only a failed allocation where nothing may be thrown ends here, such as in the destructor of a
/// JSON value. The trap leaks that call's memory, but the module works on.
extern "C" void abort() {
  marrow::js::report_no_memory();
  __builtin_trap();
}
