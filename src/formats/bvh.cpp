#include "formats/bvh.h"

#include <array>
#include <cmath>

#include "base/limits.h"
#include "formats/bvh_sections.h"

namespace marrow {
namespace {

constexpr std::array<std::string_view, 3> kKindNames{"position", "rotation", "scale"};

/// Titles and comments may come first.
void skip_to_hierarchy(TextScanner& scanner) {
  const std::string_view text = scanner.rest();
  while (scanner.skip_blank()) {
    const std::string_view word = scanner.word();
    if (equals_ignoring_case(word, "hierarchy")) return;
    scanner.rest_of_line();
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
      text.substr(0, 4).find(std::string_view("H\0I", 3)) != std::string_view::npos) {
    fail("bvh-malformed",
         {"line 1: the file is UTF-16 text. Save it as UTF-8, or name its encoding."});
  }
  fail("bvh-malformed", {"line 1: ", text.empty() ? "the file is empty" : "no line says HIERARCHY",
                         ", so this is not a BVH file."});
}

/// Reads "Label: number", however the label is cased and spaced.
double read_labelled_number(TextScanner& scanner, std::string_view label, std::string_view shown) {
  bvh::skip_comments(scanner);
  const std::string_view found = scanner.peek();
  for (const char expected : label) {
    scanner.skip_spaces();
    const std::string_view rest = scanner.rest();
    if (!equals_ignoring_case(rest.substr(0, 1), {&expected, 1})) {
      bvh::fail_at(scanner, {"expected \"", shown, "\", found ", bvh::describe(found), "."});
    }
    scanner.move_to(rest.data() + 1);
  }
  scanner.skip_spaces();
  if (scanner.rest().starts_with(':')) scanner.move_to(scanner.rest().data() + 1);
  const std::string_view word = scanner.word();
  const std::optional<double> number = parse_number(word);
  if (!number || !std::isfinite(*number)) {
    bvh::fail_at(scanner, {"\"", shown, "\" needs a number, found ", bvh::describe(word), "."});
  }
  return *number;
}

size_t read_frame_count(TextScanner& scanner) {
  const double frames = read_labelled_number(scanner, "frames", "Frames:");
  if (frames < 0 || frames != std::floor(frames)) {
    bvh::fail_at(scanner, {"the frame count ", frames, " is not a whole number."});
  }
  if (frames > limits::kFrames) {
    bvh::fail_at(scanner, {"the frame count is ", frames, "; the limit is ", limits::kFrames, "."},
                 "limit-exceeded");
  }
  return static_cast<size_t>(frames);
}

double read_frame_time(TextScanner& scanner) {
  const double seconds = read_labelled_number(scanner, "frametime", "Frame Time:");
  if (seconds < limits::kMinFrameSeconds || seconds > limits::kMaxFrameSeconds) {
    bvh::fail_at(scanner,
                 {"the frame time is ", seconds, " s; it must be from ", limits::kMinFrameSeconds,
                  " to ", limits::kMaxFrameSeconds, " s."},
                 seconds > 0 ? "limit-exceeded" : "bvh-malformed");
  }
  return seconds;
}

}  // namespace

void bvh::fail_at(const TextScanner& scanner, Parts message, const char* code) {
  fail(code, {"line ", scanner.line(), ": ", join(message)});
}

std::string bvh::describe(std::string_view word) {
  return word.empty() ? "the end of the file" : quote(word);
}

bool bvh::skip_comments(TextScanner& scanner) {
  while (scanner.skip_blank()) {
    if (!scanner.rest().starts_with('#') && !scanner.rest().starts_with("//")) return true;
    scanner.rest_of_line();
  }
  return false;
}

std::string BvhChannel::name() const {
  return static_cast<char>('X' + axis) + std::string(kKindNames[kind]);
}

std::optional<BvhChannel> BvhChannel::parse(std::string_view name, int32_t joint) {
  for (uint8_t axis = 0; axis < 3; ++axis) {
    if (!equals_ignoring_case(name.substr(0, 1), std::string_view("xyz").substr(axis, 1))) continue;
    for (const Kind kind : {kPosition, kRotation, kScale}) {
      if (equals_ignoring_case(name.substr(1), kKindNames[kind])) return {{joint, kind, axis}};
    }
  }
  return std::nullopt;
}

BvhFile parse_bvh(std::string_view text, bool repair) {
  check_limit(text.size(), limits::kFileBytes, "the file's size in bytes");
  BvhFile file;
  TextScanner scanner(text);
  skip_to_hierarchy(scanner);
  bvh::read_hierarchy(scanner, file);
  const size_t declared_frames = read_frame_count(scanner);
  file.frame_time = read_frame_time(scanner);
  bvh::read_rows(scanner, file, declared_frames, repair);
  return file;
}

}  // namespace marrow
