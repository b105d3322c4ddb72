#pragma once

#include <emscripten/val.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace marrow::js {

/// A JavaScript value that lives until the bound call returns. With no destructor of its own it
/// needs no unwinding code, which with emscripten::val is much of the wasm's size.
class Value {
 public:
  /// undefined
  Value() = default;
  explicit Value(const emscripten::val& value);

  [[nodiscard]] const emscripten::val& get() const;

  Value operator[](const char* key) const;
  [[nodiscard]] Value at(size_t index) const;
  [[nodiscard]] bool is_undefined() const;
  [[nodiscard]] bool is_true() const;

  void set(const char* key, Value value) const;
  void push(Value item) const;

  /// After this, making one more Value cannot grow memory.
  static void reserve_one();
  /// Ends the life of every Value.
  static void release_all();

 private:
  uint32_t slot_ = 0;
};

double number(Value object, const char* key);
size_t count(Value object, const char* key);
/// Zero for undefined.
size_t length_of(Value array);

Value new_number(double value);
Value new_boolean(bool value);
Value new_list();

struct Field {
  Field(const char* name, Value js_value) : key(name), value(js_value) {}
  template <class Number>
    requires std::integral<Number> || std::floating_point<Number>
  Field(const char* name, Number number)
      : key(name), value(new_number(static_cast<double>(number))) {}

  const char* key;
  Value value;
};

/// Undefined fields are left out.
Value new_object(std::initializer_list<Field> fields);

}  // namespace marrow::js
