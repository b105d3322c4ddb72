#include "fbx/curve.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/limits.h"

namespace marrow::fbx {
namespace {

// KeyAttrFlags. Some bits mean one thing on a constant key and another on a cubic one.
constexpr uint32_t kConstantKey = 0x2;
constexpr uint32_t kLinearKey = 0x4;
constexpr uint32_t kCubicKey = 0x8;
constexpr uint32_t kHoldsNext = 0x100;
constexpr uint32_t kTensionTangents = 0x200;
constexpr uint32_t kGivenTangents = 0x400;
constexpr uint32_t kFlatBesideEqual = 0x1000;
constexpr uint32_t kTimeIndependent = 0x2000;
constexpr uint32_t kNoOvershoot = 0x4000;
constexpr std::array<uint32_t, 2> kWeighted{0x1000000, 0x2000000};

constexpr double kPlainWeight = 1.0 / 3;
constexpr double kWeightSteps = 10'000;
constexpr uint32_t kFirstVersionOfFloatBits = 7200;
// A frame that falls on a stepped key takes that key, however each was rounded.
constexpr double kSameTimeSeconds = 1e-6;
constexpr int kBisections = 30;

double bezier(double a, double b, double c, double d, double t) {
  const double s = 1 - t;
  return s * s * s * a + 3 * s * t * (s * b + t * c) + t * t * t * d;
}

/// The parameter at which a stretch with these handles has gone `share` of its time.
double parameter_at(double share, const std::array<double, 2>& weights) {
  if (weights[0] == kPlainWeight && weights[1] == kPlainWeight) return share;
  double t = 0.5;
  double step = 0.25;
  for (int i = 0; i < kBisections; ++i, step /= 2)
    t += bezier(0, weights[0], 1 - weights[1], 1, t) < share ? step : -step;
  return t;
}

/// Text files hold these floats' bits as integers, because some are not floats at all.
std::vector<float> key_data(const Document& document, const Record& record) {
  if (!document.file().is_text || document.file().version < kFirstVersionOfFloatBits)
    return document.unpack<float>(record);
  std::vector<float> data;
  for (const int32_t bits : document.unpack<int32_t>(record))
    data.push_back(std::bit_cast<float>(bits));
  return data;
}

}  // namespace

Curve::Curve(const Document& document, const Object& curve)
    : times_(document.unpack<double>((*curve.record)["KeyTime"])),
      values_(document.unpack<float>((*curve.record)["KeyValueFloat"])) {
  const Record& record = *curve.record;
  if (times_.size() != values_.size())
    malformed({"a curve has ", times_.size(), " times for ", values_.size(), " values."});
  for (size_t key = 0; key < times_.size(); ++key) {
    times_[key] /= document.ticks_per_second();
    if (!(std::abs(values_[key]) <= limits::kMagnitude && std::isfinite(times_[key])))
      malformed({"a curve has the value ", values_[key], " at ", times_[key], " s."});
  }
  if (!std::ranges::is_sorted(times_)) malformed({"a curve's keys are not in order of time."});
  read_stretches(document, record);
  for (const size_t end : {0, 1}) {
    const Record& own = record[end == 0 ? "Pre-Extrapolation" : "Post-Extrapolation"];
    const std::string_view letter = own["Type"].string();
    const double repeats = own["Repetition"].number(0, -1);
    ends_[end] = {letter.empty() ? static_cast<char>(own["Type"].integer(0, 'C')) : letter[0],
                  repeats >= 0 ? repeats : INFINITY};
  }
}

void Curve::read_stretches(const Document& document, const Record& record) {
  const auto flags = document.unpack<int32_t>(record["KeyAttrFlags"]);
  const auto counts = document.unpack<int32_t>(record["KeyAttrRefCount"]);
  std::vector<float> data = key_data(document, record["KeyAttrDataFloat"]);
  data.resize(flags.size() * 4);
  for (size_t run = 0; run < std::min(flags.size(), counts.size()); ++run) {
    Stretch own{static_cast<uint32_t>(flags[run])};
    for (size_t i = 0; i < own.data.size(); ++i)
      own.data[i] = std::isfinite(data[run * 4 + i]) ? data[run * 4 + i] : 0;
    const auto packed = std::bit_cast<std::array<uint16_t, 2>>(data[run * 4 + 2]);
    for (const size_t side : {0, 1}) {
      const bool is_weighted = (own.flags & kWeighted[side]) != 0;
      own.weights[side] = is_weighted ? std::min(packed[side] / kWeightSteps, 1.0) : kPlainWeight;
    }
    const size_t keys =
        std::min<size_t>(std::max(counts[run], 0), times_.size() - stretch_of_.size());
    stretch_of_.insert(stretch_of_.end(), keys, static_cast<uint32_t>(stretches_.size()));
    stretches_.push_back(own);
  }
  stretch_of_.resize(times_.size(), static_cast<uint32_t>(stretches_.size()));
  stretches_.push_back({kLinearKey, {}, {kPlainWeight, kPlainWeight}});
}

/// Zero where the two keys share a time.
double Curve::chord(size_t from, size_t to) const {
  const double span = times_[to] - times_[from];
  return span > 0 ? (double{values_[to]} - values_[from]) / span : 0;
}

/// Autodesk's automatic tangent. `bias` leans it, in percent, to the chord after or before.
double Curve::automatic_slope(size_t key, double bias) const {
  const uint32_t flags = stretch(key).flags;
  const bool is_end = key == 0 || key + 1 == times_.size();
  const size_t before = key == 0 ? key : key - 1;
  const size_t after = std::min(key + 1, times_.size() - 1);
  if (is_end) return (flags & kNoOvershoot) != 0 ? 0 : chord(before, after);
  const double in = chord(before, key);
  const double out = chord(key, after);
  if ((flags & kFlatBesideEqual) != 0 && (in == 0 || out == 0)) return 0;
  double result = chord(before, after);
  if ((flags & kTimeIndependent) == 0 && times_[after] > times_[before]) {
    const double share = (times_[key] - times_[before]) / (times_[after] - times_[before]);
    result = (result + in + (out - in) * share) / 2;
    result += ((bias > 0 ? out : in) - result) * std::abs(bias) / 100;
  }
  if ((flags & kNoOvershoot) == 0) return result;
  // Neither handle may pass the value of the key that it points to.
  const double sign = result < 0 ? -1 : 1;
  const auto steepest = [&](double along, double weight) {
    return weight > 0 ? std::max(sign * along / weight, 0.0) : 0;
  };
  return sign * std::min({sign * result, steepest(in, stretch(before).weights[1]),
                          steepest(out, stretch(key).weights[0])});
}

double Curve::slope(size_t key, bool is_leaving) const {
  const Stretch& own = stretch(key);
  const double stored = is_leaving ? own.data[0] : stretch(key - 1).data[1];
  if ((own.flags & kCubicKey) == 0) return stored;
  if ((own.flags & kTensionTangents) == 0) {
    if ((own.flags & kGivenTangents) != 0) return stored;
    return automatic_slope(key, is_leaving ? stored : -stored);
  }
  // Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control".
  const auto [tension, continuity, bias] = own.data;
  const double lean = is_leaving ? continuity : -continuity;
  const bool is_end = key == 0 || key + 1 == times_.size();
  const double in = key > 0 ? chord(key - 1, key) : 0;
  const double out = key + 1 < times_.size() ? chord(key, key + 1) : 0;
  return (is_end ? 1 : 0.5) * (1 - tension) *
         ((1 + bias) * (1 + lean) * in + (1 - bias) * (1 - lean) * out);
}

double Curve::within(double time) const {
  const size_t next = std::ranges::upper_bound(times_, time + kSameTimeSeconds) - times_.begin();
  if (next == 0) return values_[0];
  const size_t key = next - 1;
  if (next == times_.size() || time < times_[key] + kSameTimeSeconds) return values_[key];
  const Stretch& own = stretch(key);
  if ((own.flags & kConstantKey) != 0) return values_[(own.flags & kHoldsNext) != 0 ? next : key];
  const double span = times_[next] - times_[key];
  const double share = (time - times_[key]) / span;
  const double from = values_[key];
  const double to = values_[next];
  if ((own.flags & kCubicKey) == 0) return from + (to - from) * share;
  return bezier(from, from + slope(key, true) * own.weights[0] * span,
                to - slope(next, false) * own.weights[1] * span, to,
                parameter_at(share, own.weights));
}

double Curve::beyond(double time, bool is_after) const {
  const auto [kind, repeats] = ends_[is_after ? 1 : 0];
  const size_t last = times_.size() - 1;
  const size_t end = is_after ? last : 0;
  const double span = times_[last] - times_[0];
  if (span <= 0) return values_[end];
  if (kind == 'K') {  // keeps its slope
    const size_t key = is_after ? last - 1 : 0;
    const uint32_t flags = stretch(key).flags;
    const double rate = (flags & kConstantKey) != 0 ? 0
                        : (flags & kCubicKey) != 0  ? slope(end, !is_after)
                                                    : chord(key, key + 1);
    return values_[end] + rate * (time - times_[end]);
  }
  // It repeats: as it is, mirrored, or adding up.
  if (kind != 'R' && kind != 'M' && kind != 'A') return values_[end];
  const double gone = std::min(std::abs(time - times_[end]) / span, repeats);
  const double round = std::max(std::ceil(gone - kSameTimeSeconds / span), 1.0);
  if (gone == 0) return values_[end];
  double share = gone - (round - 1);
  if (kind == 'M' && std::fmod(round, 2) == 1) share = 1 - share;
  const double gain = kind == 'A' ? round * (double{values_[end]} - values_[last - end]) : 0;
  return gain + within(times_[0] + span * (is_after ? share : 1 - share));
}

double Curve::at(double time) const {
  if (time < times_.front() - kSameTimeSeconds) return beyond(time, false);
  if (time > times_.back() + kSameTimeSeconds) return beyond(time, true);
  return within(time);
}

CurveNode::CurveNode(const Document& document, const Object& node, const Vec3& still)
    : still_(still) {
  constexpr std::array<std::string_view, 3> kComponents{"d|X", "d|Y", "d|Z"};
  for (size_t i = 0; i < kComponents.size(); ++i)
    still_[i] = node.properties.number(kComponents[i], still[i]);
  // A single number's component is named after its property.
  for (const char* name : {"d|DeformPercent", "d|Weight"})
    still_.x() = node.properties.number(name, still_.x());
  for (const auto& [curve, property] : node.sources) {
    if (curve->type != "AnimationCurve") continue;
    const size_t component = std::ranges::find(kComponents, property) - kComponents.begin();
    curves_[component % kComponents.size()] = Curve(document, *curve);
  }
}

Vec3 CurveNode::at(double time) const {
  Vec3 value = still_;
  for (size_t i = 0; i < curves_.size(); ++i) {
    if (!curves_[i].times().empty()) value[i] = curves_[i].at(time);
  }
  return value;
}

}  // namespace marrow::fbx
