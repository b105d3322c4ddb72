#include "value.h"

#include <vector>

#include "base/error.h"

namespace marrow::js {
namespace {

using emscripten::val;

std::vector<val>& live_values() {
  static auto* values = new std::vector<val>(1);  // slot 0 is undefined
  return *values;
}

}  // namespace

Value::Value(const val& value) : slot_(live_values().size()) { live_values().push_back(value); }

const val& Value::get() const { return live_values()[slot_]; }

Value Value::operator[](const char* key) const { return Value(get()[key]); }

Value Value::at(size_t index) const { return Value(get()[static_cast<double>(index)]); }

bool Value::is_undefined() const { return get().isUndefined(); }

bool Value::is_true() const { return get().isTrue(); }

void Value::set(const char* key, Value value) const { val(get()).set(key, value.get()); }

void Value::push(Value item) const { get().call<void>("push", item.get()); }

void Value::reserve_one() {
  std::vector<val>& values = live_values();
  if (values.size() == values.capacity()) values.reserve(values.size() * 2);
}

void Value::release_all() {
  while (live_values().size() > 1) live_values().pop_back();
}

double number(Value object, const char* key) { return object[key].get().as<double>(); }

size_t count(Value object, const char* key) {
  const double value = number(object, key);
  check_limit(value, INT32_MAX, key);
  return static_cast<size_t>(value);
}

size_t length_of(Value array) { return array.is_undefined() ? 0 : count(array, "length"); }

Value new_number(double value) { return Value(val(value)); }

Value new_boolean(bool value) { return Value(val(value)); }

Value new_list() { return Value(val::array()); }

Value new_object(std::initializer_list<Field> fields) {
  const Value object(val::object());
  for (const Field& field : fields) {
    if (!field.value.is_undefined()) object.set(field.key, field.value);
  }
  return object;
}

}  // namespace marrow::js
