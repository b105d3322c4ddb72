#include <algorithm>
#include <cmath>
#include <limits>

#include "base/limits.h"
#include "formats/bvh_sections.h"

namespace marrow::bvh {
namespace {

/// Where fixed-width output let a minus sign touch the number before it; else the word's size.
size_t glued_sign(std::string_view word) {
  for (size_t i = 1; i < word.size(); ++i) {
    const char before = word[i - 1];
    if (word[i] == '-' && ((before >= '0' && before <= '9') || before == '.')) return i;
  }
  return word.size();
}

class RowReader {
 public:
  RowReader(TextScanner& scanner, BvhFile& file, size_t declared_frames, bool repair)
      : scanner_(scanner),
        file_(file),
        width_(file.channels.size()),
        declared_frames_(declared_frames),
        repair_(repair) {}

  void read() {
    // The header is not trusted with memory: a value takes at least two bytes.
    file_.values.reserve(static_cast<size_t>(
        std::min<uint64_t>(uint64_t{declared_frames_} * width_, scanner_.rest().size() / 2 + 1)));
    std::vector<double> row(width_);
    while (skip_comments(scanner_)) {
      check_room_for(file_.frame_count + 1);
      if (read_plain_row(scanner_, row)) {
        file_.values.insert(file_.values.end(), row.begin(), row.end());
        ++file_.frame_count;
      } else {
        read_odd_row();
      }
    }
    if (width_ == 0) {
      check_room_for(declared_frames_);
      file_.frame_count = declared_frames_;
    }
    finish();
  }

 private:
  void check_room_for(size_t frames) const {
    if (frames > limits::kFrames || frames > limits::kJointSamples / file_.skeleton.size()) {
      fail_at(scanner_,
              {"the motion passes the limit of ", limits::kFrames, " frames or ",
               limits::kJointSamples, " frames times joints. Split it."},
              "limit-exceeded");
    }
  }

  void warn_once(const char* code, Parts message) {
    const auto same = [&](const Warning& w) { return std::string_view(w.code) == code; };
    if (std::ranges::any_of(file_.warnings, same)) return;
    file_.warnings.push_back({code, join({"line ", scanner_.line(), ": ", join(message)})});
  }

  /// Counts the values on the scanner's line, and moves past it.
  static size_t count_values(TextScanner& scanner) {
    size_t count = 0;
    for (auto word = scanner.word_on_line(); !word.empty(); word = scanner.word_on_line()) {
      if (word.starts_with('#') || word.starts_with("//")) break;
      for (; !word.empty(); word.remove_prefix(glued_sign(word))) ++count;
    }
    scanner.rest_of_line();
    return count;
  }

  /// Some writers wrap a frame over several lines, or put all frames on one. That is believed only
  /// when the total is exactly what the header promises and no line straddles two frames.
  [[nodiscard]] bool is_rewrapped_table() const {
    if (file_.frame_count > 0 || width_ == 0) return false;
    uint64_t total = 0;
    for (TextScanner ahead = scanner_; skip_comments(ahead);) {
      const uint64_t start = total;
      total += count_values(ahead);
      const bool whole_frames = start % width_ == 0 && total % width_ == 0;
      if (!whole_frames && start / width_ != (total - 1) / width_) return false;
    }
    return total == uint64_t{declared_frames_} * width_;
  }

  void read_odd_row() {
    TextScanner after = scanner_;
    const size_t count = count_values(after);
    if (count != width_ && is_rewrapped_table()) {
      check_room_for(declared_frames_);
      while (skip_comments(scanner_)) read_line_values();
      file_.frame_count = declared_frames_;
      return;
    }
    const bool is_last = !skip_comments(after);
    if (count == width_ && !(is_last && ends_inside_number())) {
      read_line_values();
      ++file_.frame_count;
    } else if (is_last && count <= width_ && starts_like_number()) {
      drop_cut_row(count);
    } else {
      refuse_row(count);
    }
  }

  [[nodiscard]] bool starts_like_number() const {
    return std::string_view("+-.0123456789").find(scanner_.rest().front()) != std::string::npos;
  }

  [[nodiscard]] bool ends_inside_number() const {
    return std::string_view("+-eE").find(scanner_.rest().back()) != std::string::npos;
  }

  void drop_cut_row(size_t count) {
    if (!repair_ || file_.frame_count == 0) {
      const std::string mend =
          file_.frame_count == 0
              ? "."
              : join({"; the repair option (--repair) keeps the ", file_.frame_count,
                      file_.frame_count == 1 ? " whole frame." : " whole frames."});
      fail_at(scanner_,
              {"frame ", file_.frame_count, " stops after ", count, " of the ", width_,
               " values that the hierarchy needs. The file looks cut off", mend, separator_hint()},
              "bvh-motion-truncated");
    }
    warn_once("dropped-cut-row", {"the last row was cut off, and is left out."});
    scanner_.rest_of_line();
  }

  [[nodiscard]] const char* separator_hint() const {
    const std::string_view word = scanner_.peek();
    const bool listed = word.find(';') != std::string::npos || std::ranges::count(word, ',') > 1;
    return listed ? " Separate values with spaces, not commas or semicolons." : "";
  }

  [[noreturn]] void refuse_row(size_t count) const {
    const std::string_view word = scanner_.peek();
    if (!starts_like_number() && !parse_number(word)) {
      fail_at(scanner_, {"expected a row of numbers, found ", quote(word), "."});
    }
    fail_at(scanner_, {"frame ", file_.frame_count, " has ", count, " values, the hierarchy needs ",
                       width_, ".", separator_hint()});
  }

  void read_line_values() {
    bool has_point = false;
    std::string_view with_comma;
    for (auto word = scanner_.word_on_line(); !word.empty(); word = scanner_.word_on_line()) {
      if (word.starts_with('#') || word.starts_with("//")) break;
      has_point = has_point || word.find('.') != std::string::npos;
      if (word.find(',') != std::string::npos) with_comma = word;
      if (glued_sign(word) < word.size()) {
        warn_once("glued-numbers", {quote(word), " has no space before a minus; it was split."});
      }
      for (; !word.empty(); word.remove_prefix(glued_sign(word))) {
        file_.values.push_back(read_value(word.substr(0, glued_sign(word))));
      }
    }
    if (has_point && !with_comma.empty()) {
      fail_at(scanner_, {quote(with_comma),
                         " has a comma in a row that uses decimal points, so it "
                         "may group thousands or mark decimals. Use points."});
    }
    scanner_.rest_of_line();
  }

  double read_value(std::string_view word) {
    const std::optional<double> number = parse_number(word);
    if (number && std::abs(*number) <= limits::kMagnitude) return *number;
    if (number && repair_) {
      has_gaps_ = true;
      warn_once("filled-gaps", {"values that are not finite were filled from their neighbours."});
      return std::numeric_limits<double>::quiet_NaN();
    }
    const BvhChannel& channel = file_.channels[file_.values.size() % width_];
    fail_at(scanner_,
            {"frame ", file_.values.size() / width_, ", joint ",
             quote(file_.skeleton.names[channel.joint]), ", ", channel.name(), ": ", quote(word),
             number ? " is not a finite number of usable size. The repair option "
                      "(--repair) fills such gaps from their neighbours."
                    : " is not a number."});
  }

  void finish() {
    if (file_.frame_count == 0) {
      fail_at(scanner_, {"the file has no frames."}, "bvh-motion-truncated");
    }
    if (has_gaps_) fill_gaps(file_);
    if (file_.frame_count == declared_frames_) return;
    file_.warnings.push_back(
        {"frame-count-mismatch", join({"the header says ", declared_frames_, " frames, but ",
                                       file_.frame_count, " whole rows follow; the rows count."})});
  }

  TextScanner& scanner_;
  BvhFile& file_;
  size_t width_;
  size_t declared_frames_;
  bool repair_;
  bool has_gaps_ = false;
};

}  // namespace

void read_rows(TextScanner& scanner, BvhFile& file, size_t declared_frames, bool repair) {
  RowReader(scanner, file, declared_frames, repair).read();
}

}  // namespace marrow::bvh
