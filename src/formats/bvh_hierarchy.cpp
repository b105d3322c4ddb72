#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "formats/bvh_sections.h"

namespace marrow::bvh {
namespace {

constexpr double kMaxChannelsPerJoint = 9;

/// Keeps its own stack of open joints, so nesting costs no call stack.
class HierarchyReader {
 public:
  HierarchyReader(TextScanner& scanner, BvhFile& file) : scanner_(scanner), file_(file) {}

  void read() {
    for (;;) {
      if (lacks_motion_line()) return;
      const std::string_view word = next_word();
      const auto is = [&](std::string_view keyword) { return equals_ignoring_case(word, keyword); };
      if (is("root") || is("joint")) {
        open_joint();
      } else if (open_.empty()) {
        if (is("motion") && file_.skeleton.size() > 0) return;
        fail_at(scanner_, {"expected ROOT", file_.skeleton.size() > 0 ? " or MOTION" : "",
                           ", found ", describe(word), "."});
      } else if (is("offset")) {
        once(open_.back().has_offset, "OFFSET");
        file_.skeleton.offsets[open_.back().index] = read_offset();
      } else if (is("channels")) {
        once(open_.back().has_channels, "CHANNELS");
        read_channels();
      } else if (is("end") || is("endsite")) {
        read_end_site();
      } else if (word == "}") {
        if (!open_.back().has_offset) fail_at(scanner_, {"joint ", name(), " has no OFFSET."});
        open_.pop_back();
      } else {
        fail_at(scanner_, {"found ", describe(word), " inside joint ", name(),
                           "; expected OFFSET, CHANNELS, JOINT, End Site or \"}\"."});
      }
    }
  }

 private:
  bool lacks_motion_line() {
    constexpr std::string_view kFrames = "frames";
    if (!open_.empty() || file_.skeleton.size() == 0 || !skip_comments(scanner_) ||
        !equals_ignoring_case(scanner_.rest().substr(0, kFrames.size()), kFrames)) {
      return false;
    }
    file_.warnings.push_back(
        {"missing-motion-line",
         join({"line ", scanner_.line(), ": the word MOTION is missing before the frames."})});
    return true;
  }

  struct OpenJoint {
    int32_t index;
    bool has_offset = false;
    bool has_channels = false;
  };

  [[nodiscard]] std::string name() const { return quote(file_.skeleton.names[open_.back().index]); }

  std::string_view next_word() {
    skip_comments(scanner_);
    return scanner_.word();
  }

  void once(bool& seen, const char* keyword) {
    if (seen) fail_at(scanner_, {"joint ", name(), " has a second ", keyword, "."});
    seen = true;
  }

  void expect(std::string_view lower_case, const char* shown) {
    const std::string_view word = next_word();
    if (!equals_ignoring_case(word, lower_case)) {
      fail_at(scanner_, {"expected ", shown, ", found ", describe(word), "."});
    }
  }

  /// A name is the rest of its line, spaces and all, up to the brace that opens the block. A brace
  /// that is closed within the name, as in "Bone{1}", belongs to the name.
  std::string_view read_name_and_brace() {
    scanner_.skip_spaces();
    const char* start = scanner_.rest().data();
    const char* end = start;
    for (;;) {
      const TextScanner before = scanner_;
      const std::string_view word = scanner_.word_on_line();
      TextScanner ahead = scanner_;
      ahead.word_on_line();
      if (word.empty() || (word == "{" && ahead.word_on_line() != "}")) {
        scanner_ = before;
        break;
      }
      end = word.data() + word.size();
    }
    expect("{", "\"{\"");
    return {start, end};
  }

  void open_joint() {
    Skeleton& skeleton = file_.skeleton;
    if (skeleton.size() == limits::kJoints) {
      fail_at(scanner_, {"there are more joints than the limit of ", limits::kJoints, "."},
              "limit-exceeded");
    }
    skeleton.names.emplace_back(read_name_and_brace());
    skeleton.parents.push_back(open_.empty() ? kNoJoint : open_.back().index);
    skeleton.offsets.emplace_back(Vec3::Zero());
    open_.push_back({static_cast<int32_t>(skeleton.size() - 1)});
  }

  Vec3 read_offset() {
    Vec3 offset;
    for (double& component : offset) {
      const std::string_view word = scanner_.word();
      const std::optional<double> number = parse_number(word);
      if (!number || !(std::abs(*number) <= limits::kMagnitude)) {
        fail_at(scanner_, {"an OFFSET in joint ", name(), " needs three finite numbers, found ",
                           describe(word), "."});
      }
      component = *number;
    }
    return offset;
  }

  void read_channels() {
    const std::string_view count_word = scanner_.word();
    const double count = parse_number(count_word).value_or(-1);
    if (!(count >= 0 && count <= kMaxChannelsPerJoint) || count != std::floor(count)) {
      fail_at(scanner_, {"joint ", name(), " needs a channel count from 0 to ",
                         kMaxChannelsPerJoint, ", found ", describe(count_word), "."});
    }
    for (int i = 0; i < static_cast<int>(count); ++i) {
      const std::string_view word = scanner_.word();
      const std::optional<BvhChannel> channel = BvhChannel::parse(word, open_.back().index);
      if (!channel) {
        fail_at(scanner_, {"joint ", name(), " declares ", count, " channels, but ", describe(word),
                           " is not one such as Xposition or Zrotation."});
      }
      file_.channels.push_back(*channel);
    }
  }

  void read_end_site() {
    if (file_.skeleton.end_sites.size() == limits::kJoints) {
      fail_at(scanner_, {"there are more end sites than the limit of ", limits::kJoints, "."},
              "limit-exceeded");
    }
    read_name_and_brace();
    Vec3 offset = Vec3::Zero();
    if (scanner_.peek() != "}") {
      expect("offset", "the End Site's OFFSET");
      offset = read_offset();
    }
    expect("}", "\"}\" to close the End Site");
    file_.skeleton.end_sites.push_back({open_.back().index, offset});
  }

  TextScanner& scanner_;
  BvhFile& file_;
  std::vector<OpenJoint> open_;
};

void warn_of_duplicate_names(BvhFile& file) {
  const std::vector<std::string>& names = file.skeleton.names;
  auto twin = names.begin();
  while (twin != names.end() && std::find(names.begin(), twin, *twin) == twin) ++twin;
  if (twin == names.end()) return;
  file.warnings.push_back({"duplicate-name", join({"more than one joint is named ", quote(*twin),
                                                   "; address joints by index."})});
}

}  // namespace

void read_hierarchy(TextScanner& scanner, BvhFile& file) {
  HierarchyReader(scanner, file).read();
  warn_of_duplicate_names(file);
}

}  // namespace marrow::bvh
