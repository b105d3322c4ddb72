#include <array>
#include <cmath>
#include <cstdio>
#include <string>

#include "formats/bvh.h"
#include "formats/bvh_names.h"
#include "formats/number_text.h"

namespace marrow {
namespace {

/// Six decimals without trailing zeros. printf would take most of the time of a write.
void append_number(std::string& out, double value) {
  constexpr int64_t kPerUnit = 1'000'000;
  const int64_t units = std::llround(std::abs(value) * kPerUnit);
  if (value < 0 && units > 0) out += '-';
  out += std::to_string(units / kPerUnit);
  if (units % kPerUnit == 0) return;
  std::string decimals = std::to_string(kPerUnit + units % kPerUnit);
  decimals.front() = '.';
  out.append(decimals, 0, decimals.find_last_not_of('0') + 1);
}

/// With the fewest digits that read back as the same double.
std::string exact_text(double value) {
  std::array<char, 32> text{};
  for (int digits = 6; digits <= 17; ++digits) {
    std::snprintf(text.data(), text.size(), "%.*g", digits, value);
    if (parse_number(text.data()) == value) break;
  }
  return text.data();
}

class HierarchyWriter {
 public:
  explicit HierarchyWriter(std::string& out) : out_(out) {}

  void write(const BvhFile& file) {
    const Skeleton& skeleton = file.skeleton;
    const std::vector<std::string> joint_names = portable_names(skeleton.names);
    auto channel = file.channels.begin();
    for (int32_t j = 0; j < std::ssize(skeleton.parents); ++j) {
      while (!open_.empty() && open_.back() != skeleton.parents[j]) close();
      open((open_.empty() ? "ROOT " : "JOINT ") + joint_names[j], j, skeleton.offsets[j]);
      std::string names;
      int count = 0;
      for (; channel != file.channels.end() && channel->joint == j; ++channel, ++count) {
        names += ' ' + channel->name();
      }
      line(join({"CHANNELS ", count, names}));
      for (const EndSite& site : skeleton.end_sites) {
        if (site.parent != j) continue;
        open("End Site", kNoJoint, site.offset);
        close();
      }
    }
    while (!open_.empty()) close();
  }

 private:
  void line(const std::string& text) { out_.append(open_.size(), '\t').append(text) += '\n'; }

  void open(const std::string& heading, int32_t joint, const Vec3& offset) {
    line(heading);
    line("{");
    open_.push_back(joint);
    std::string text = "OFFSET";
    for (const double component : offset) append_number(text += ' ', component);
    line(text);
  }

  void close() {
    open_.pop_back();
    line("}");
  }

  std::string& out_;
  std::vector<int32_t> open_;
};

}  // namespace

std::string write_bvh(const BvhFile& file) {
  std::string out = "HIERARCHY\n";
  HierarchyWriter(out).write(file);
  out += join(
      {"MOTION\nFrames: ", file.frame_count, "\nFrame Time: ", exact_text(file.frame_time), "\n"});
  for (size_t i = 0; i < file.values.size(); ++i) {
    append_number(out, file.values[i]);
    out += (i + 1) % file.channels.size() == 0 ? '\n' : ' ';
  }
  return out;
}

}  // namespace marrow
