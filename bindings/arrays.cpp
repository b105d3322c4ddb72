#include "arrays.h"

#include "base/limits.h"

namespace marrow::js {

using emscripten::val;

void copy_into(Value target, Value source) { target.get().call<void>("set", source.get()); }

Value copy_of(Value typed_array) { return Value(typed_array.get().call<val>("slice")); }

Vec3 read_vec3(Value array) { return read_array<Vec3>(array).at(0); }

Mat3 read_mat3(Value rows) {
  std::array<double, 9> numbers{};
  copy_into(view(std::span<double>(numbers)), rows);
  return load_mat3(numbers.data());
}

Value new_vec3(const Vec3& vector) { return new_array(std::span(&vector, 1)); }

Value new_mat3(const Mat3& matrix) {
  std::vector<double> rows(9);
  store_mat3(matrix, rows.data());
  return new_array(rows);
}

std::vector<Affine> read_matrices(Value array) {
  const std::vector<double> numbers = read_array<double>(array);
  std::vector<Affine> matrices(numbers.size() / 16);
  for (size_t i = 0; i < matrices.size(); ++i) {
    matrices[i].matrix() = Eigen::Matrix4d::Map(&numbers[i * 16]).topRows<3>();
  }
  return matrices;
}

Value new_matrices(std::span<const Affine> matrices) {
  std::vector<double> numbers(matrices.size() * 16);
  for (size_t i = 0; i < matrices.size(); ++i) {
    Eigen::Matrix4d::Map(&numbers[i * 16]).topRows<3>() = matrices[i].matrix();
    numbers[i * 16 + 15] = 1;
  }
  return new_array(numbers);
}

InputFile::InputFile(Value bytes_or_text) {
  constexpr size_t kMaxUtf8BytesPerUnit = 3;
  check_limit(number(bytes_or_text, "length"), limits::kFileBytes, "the file's size in bytes");
  const bool is_text = bytes_or_text.get().isString();
  size_ = length_of(bytes_or_text) * (is_text ? kMaxUtf8BytesPerUnit : 1);
  data_ = std::make_unique_for_overwrite<uint8_t[]>(size_);  // NOLINT(modernize-avoid-c-arrays)
  if (is_text) {
    const Value room = view(bytes());
    const val encoder = val::module_property("textEncoder");
    size_ =
        count(Value(encoder.call<val>("encodeInto", bytes_or_text.get(), room.get())), "written");
  } else if (size_ > 0) {
    copy_into(view(bytes()), bytes_or_text);
  }
}

std::string read_string(Value text) { return std::string(as_text(InputFile(text).bytes())); }

std::vector<std::string> read_strings(Value array) {
  std::vector<std::string> texts(length_of(array));
  if (texts.empty()) return texts;
  // One crossing for all of them, unless some hold the separator.
  const std::string all = read_string(Value(array.get().call<val>("join", val("\n"))));
  const bool splits = static_cast<size_t>(std::ranges::count(all, '\n')) + 1 == texts.size();
  for (size_t i = 0, start = 0; i < texts.size(); ++i) {
    texts[i] = splits ? all.substr(start, all.find('\n', start) - start) : read_string(array.at(i));
    start += texts[i].size() + 1;
  }
  return texts;
}

Value new_string(std::string_view text) {
  const Value bytes = view(as_byte_view(text));
  return Value(val::module_property("textDecoder").call<val>("decode", bytes.get()));
}

Value new_strings(std::span<const std::string> texts) {
  std::string all;
  for (const std::string& text : texts) (all += text) += '\n';
  if (!texts.empty() && static_cast<size_t>(std::ranges::count(all, '\n')) == texts.size())
    return Value(
        new_string(all).get().call<val>("split", val("\n"), static_cast<int>(texts.size())));
  const Value list = new_list();
  for (const std::string& text : texts) list.push(new_string(text));
  return list;
}

Value new_warnings(const Warnings& warnings) {
  const Value list = new_list();
  for (const Warning& warning : warnings) {
    list.push(
        new_object({{"code", new_string(warning.code)}, {"message", new_string(warning.message)}}));
  }
  return list;
}

}  // namespace marrow::js
