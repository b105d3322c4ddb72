#include "fbx/document.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "fbx/conventions.h"

namespace marrow::fbx {
namespace {

// A property's name, two type names and its flags come first.
constexpr size_t kFirstPropertyValue = 4;
constexpr double kNewTicksPerSecond = 141'120'000;
constexpr int64_t kFirstNewTimeHeader = 1004;
constexpr int64_t kOldTimeDefinition = 127;
constexpr double kLeastUnit = 1e-7;
constexpr double kGreatestUnit = 1e11;
// No real file has more kinds of object.
constexpr size_t kMostTemplates = 256;

std::string_view property_name(const Record* property) { return property->string(); }

double finite_or(double value, double fallback) { return std::isfinite(value) ? value : fallback; }

double ticks_of(const Record& header) {
  const bool is_new =
      header["FBXHeaderVersion"].integer(0) >= kFirstNewTimeHeader &&
      header["OtherFlags"]["TCDefinition"].integer(0, kOldTimeDefinition) != kOldTimeDefinition;
  return is_new ? kNewTicksPerSecond : kTicksPerSecond;
}

std::string_view without_class(std::string_view name, bool is_text) {
  if (!is_text) return name.substr(0, name.rfind(kNameSeparator));
  const size_t colons = name.find("::");
  return colons == std::string_view::npos ? name : name.substr(colons + 2);
}

}  // namespace

Properties::Properties(const Record& owner, const Properties* defaults) : defaults_(defaults) {
  for (const Record& property : owner["Properties70"].children) by_name_.push_back(&property);
  // Of two with one name, the later counts.
  std::ranges::sort(by_name_, [](const Record* a, const Record* b) {
    const int order = a->string().compare(b->string());
    return order < 0 || (order == 0 && a > b);
  });
}

// NOLINTNEXTLINE(misc-no-recursion): a template has none of its own.
const Record* Properties::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(by_name_, name, {}, property_name);
  if (found != by_name_.end() && property_name(*found) == name) return *found;
  return defaults_ != nullptr ? defaults_->find(name) : nullptr;
}

double Properties::number(std::string_view name, double fallback) const {
  return vector(name, Vec3::Constant(fallback)).x();
}

Vec3 Properties::vector(std::string_view name, const Vec3& fallback) const {
  Vec3 value = fallback;
  const Record* property = find(name);
  for (int i = 0; i < 3 && property != nullptr; ++i)
    value[i] = finite_or(property->number(kFirstPropertyValue + i, fallback[i]), fallback[i]);
  return value;
}

std::string_view Properties::string(std::string_view name) const {
  const Record* property = find(name);
  return property != nullptr ? property->string(kFirstPropertyValue) : "";
}

std::vector<const Object*> Object::sources_of(std::string_view wanted_type,
                                              std::string_view wanted_subtype) const {
  std::vector<const Object*> found;
  for (const Connection& source : sources) {
    if (source.object->type == wanted_type &&
        (wanted_subtype.empty() || source.object->subtype == wanted_subtype)) {
      found.push_back(source.object);
    }
  }
  return found;
}

Document::Document(ByteView bytes, NameDecoder decode)
    : file_(parse(bytes)),
      decode_(decode),
      settings_(file_.root["GlobalSettings"], nullptr),
      ticks_per_second_(ticks_of(file_.root["FBXHeaderExtension"])) {
  for (const char* section : {"Objects", "Connections"}) {
    if (!file_.root[section].exists())
      malformed({"it has no ", section, " section. The file looks cut off."});
  }
  for (const Record& kind : file_.root["Definitions"].children) {
    if (kind["PropertyTemplate"].exists() && templates_.size() < kMostTemplates)
      templates_.emplace_back(kind.string(), Properties(kind["PropertyTemplate"], nullptr));
  }
  read_objects();
  read_connections();
}

void Document::read_objects() {
  const std::vector<Record>& records = file_.root["Objects"].children;
  objects_.reserve(records.size());
  for (const Record& record : records) {
    const auto kind =
        std::ranges::find_if(templates_, [&](const auto& own) { return own.first == record.name; });
    // Zero is the scene's root.
    if (record.integer(0) != 0) by_id_.emplace_back(record.integer(0), objects_.size());
    objects_.push_back({objects_.size(), record.name, record.string(2),
                        without_class(record.string(1), file_.is_text), &record,
                        Properties(record, kind == templates_.end() ? nullptr : &kind->second)});
  }
  std::ranges::sort(by_id_);
}

void Document::read_connections() {
  for (const Record& connection : file_.root["Connections"].children) {
    const Object* source = find(connection.integer(1));
    const Object* target = find(connection.integer(2));
    // The kinds that start at a property carry nothing that is read.
    if (source == nullptr || target == nullptr || !connection.string().starts_with('O')) continue;
    objects_[target->index].sources.push_back({source, connection.string(3)});
    objects_[source->index].targets.push_back({target, connection.string(3)});
  }
}

const Object* Document::find(int64_t id) const {
  const auto found = std::ranges::lower_bound(by_id_, std::pair(id, size_t{0}));
  return found != by_id_.end() && found->first == id ? &objects_[found->second] : nullptr;
}

std::string_view Document::creator() const {
  return file_.root["FBXHeaderExtension"]["Creator"].string();
}

Mat3 Document::axes() const {
  Mat3 turn = Mat3::Zero();
  const std::array<std::string, 3> names{"CoordAxis", "UpAxis", "FrontAxis"};
  for (int row = 0; row < 3; ++row) {
    const double axis = settings_.number(names[row], row);
    if (axis < 0 || axis > 2) continue;
    turn(row, static_cast<int>(axis)) = settings_.number(names[row] + "Sign", 1) < 0 ? -1 : 1;
  }
  if (turn.determinant() == 0) malformed({"its up, front and side axes are not x, y and z."});
  return turn;
}

double Document::metres_per_unit() const {
  const double centimetres = settings_.number("UnitScaleFactor", 1);
  if (centimetres < kLeastUnit || centimetres > kGreatestUnit)
    malformed({"its unit, UnitScaleFactor, is ", centimetres, " cm."});
  return centimetres / kPercent;
}

double Document::fps() const {
  const double mode = settings_.number("TimeMode", 0);
  const double rate = mode >= 0 && mode < kTimeModes.size() && mode != kCustomTimeMode
                          ? kTimeModes[static_cast<size_t>(mode)]
                          : settings_.number("CustomFrameRate", 0);
  return rate > 0 ? rate : kTimeModes[0];
}

std::optional<std::string> Document::decoded(std::string_view raw) const {
  const bool is_ascii = std::ranges::all_of(raw, [](char c) { return (c & 0x80) == 0; });
  std::optional<std::string> text = is_ascii ? std::string(raw) : decode_(raw);
  constexpr std::string_view kQuote = "&quot;";
  if (!text || !file_.is_text) return text;
  std::string plain;
  std::string_view rest = *text;
  for (size_t at = 0; (at = rest.find(kQuote)) != std::string_view::npos;) {
    plain.append(rest.substr(0, at)).push_back('"');
    rest.remove_prefix(at + kQuote.size());
  }
  return plain.append(rest);
}

std::string Document::name_of(const Object& object) const {
  spend(static_cast<double>(object.name.size()));
  if (std::optional<std::string> name = decoded(object.name)) return *name;
  fail("bad-encoding", {"the name ", quote(object.name),
                        " is in another encoding. Name that with --encoding, such as shift_jis, "
                        "gbk or windows-1252."});
}

std::string Document::text(std::string_view raw) const {
  spend(static_cast<double>(raw.size()));
  return decoded(raw).value_or(std::string(raw));
}

void Document::spend(double bytes) const {
  unpacked_bytes_ += bytes;
  check_limit(unpacked_bytes_, limits::kInflatedBytes, "its unpacked size, counting each use,");
}

}  // namespace marrow::fbx
