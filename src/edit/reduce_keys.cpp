#include "edit/reduce_keys.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/statistics.h"
#include "edit/quantised_keys.h"

namespace marrow {
namespace {

// Players differ in how they round, and in whether they normalise 16-bit rotations. In shells.
constexpr double kFloatMargin = 2e-5;
constexpr double kQuantisedMargin = 8e-4;
// Precision beyond the least that will do leaves more room to drop keys.
constexpr std::array kSparePrecisions{0, 2, 4, 8};
// A track costs this much before its first key.
constexpr double kKeysPerTrack = 10;
// A timeline that no track has yet. Later tracks share the cost.
constexpr double kNewTimelineBytesPerKey = 0.2;

void set_channel(Trs& local, Channel channel, const Vec4& value) {
  if (channel == Channel::kRotation) {
    local.rotation = Quat(value).normalized();
  } else {
    (channel == Channel::kScale ? local.scale : local.translation) = value.head<3>();
  }
}

/// Calls `visit(frame, value)` for each frame, as glTF interpolates, until that returns false.
template <class Visit>
bool play_keys(const Timeline& keys, std::span<const Vec4> values, Channel channel, size_t frames,
               Visit visit) {
  for (size_t key = 0; key < keys.size(); ++key) {
    const bool is_last = key + 1 == keys.size();
    const size_t end = is_last ? frames : keys[key + 1];
    const Vec4& a = values[key];
    const Vec4& b = values[is_last ? key : key + 1];
    for (size_t f = keys[key]; f < end; ++f) {
      const double t = static_cast<double>(f - keys[key]) / static_cast<double>(end - keys[key]);
      const bool is_arc = channel == Channel::kRotation && t > 0;
      if (!visit(f, is_arc ? Vec4(Quat(a).slerp(t, Quat(b)).coeffs()) : Vec4(a + (b - a) * t)))
        return false;
    }
  }
  return true;
}

/// The fewest from `low` to `high` that passes, if `high` does. Else one more than that.
template <class Passes>
int fewest(int low, int high, Passes passes) {
  if (!passes(high)) return high + 1;
  while (low < high) {
    const int middle = (low + high) / 2;
    passes(middle) ? high = middle : low = middle + 1;
  }
  return high;
}

class Reducer {
 public:
  Reducer(const Skeleton& nodes, std::span<const DenseTrack> tracks, size_t frames,
          const Reduction& reduction)
      : nodes_(nodes),
        tracks_(tracks),
        frames_(frames),
        reduction_(reduction),
        facts_(nodes.size()) {
    const double margin = reduction.shell * kQuantisedMargin;
    quantises_ = reduction.quantises && reduction.tolerance > 3 * margin;
    reduction_.tolerance -= quantises_ ? margin : reduction.shell * kFloatMargin;
    for (size_t t = 0; t < tracks.size(); ++t) facts_[tracks[t].node].tracks.push_back(t);
    for (size_t node = nodes.size(); node-- > 0;) {
      Node& own = facts_[node];
      own.family.push_back(node);
      own.ends = std::max(own.ends, own.tracks.empty() ? 0.0 : 1.0);
      if (nodes.parents[node] == kNoJoint) continue;
      Node& parent = facts_[nodes.parents[node]];
      parent.family.insert(parent.family.end(), own.family.begin(), own.family.end());
      parent.ends += own.ends;
    }
  }

  /// Twice: the first time shows which tracks have many keys, and so gain most from more error.
  ReducedKeys run() && {
    result_.timelines = nested_timelines(tracks_, place_nodes(), frames_);
    claims_.assign(tracks_.size(), 1);
    reduce_all();
    for (size_t t = 0; t < tracks_.size(); ++t) {
      const int32_t level = result_.tracks[t].timeline;
      const size_t keys = level == ReducedTrack::kLeftOut ? 0 : result_.timelines[level].size();
      // An error high in the tree costs every branch below it.
      claims_[t] =
          (static_cast<double>(keys) + kKeysPerTrack) / std::sqrt(facts_[tracks_[t].node].ends);
    }
    reduce_all();
    return std::move(result_);
  }

 private:
  struct Node {
    std::vector<size_t> tracks;
    std::vector<size_t> family;  // itself and all below it
    double ends = 0;             // branches with tracks that it leads to
    double claims_down = 0;      // on the heaviest way down, with its own
    double spent = 0;            // of the tolerance's square, by it and all above it
    size_t children_left = 0;
    double reach = 0;           // of its family, with the shell
    std::vector<Affine> exact;  // for each frame, until its children are done
    std::vector<Affine> lossy;
  };

  void reduce_all() {
    result_.tracks.assign(tracks_.size(), {});
    is_used_.assign(result_.timelines.size(), false);
    for (Node& node : facts_) node.claims_down = 0;
    for (size_t node = nodes_.size(); node-- > 0;) {
      Node& own = facts_[node];
      for (const size_t t : own.tracks) own.claims_down += claims_[t];
      if (nodes_.parents[node] == kNoJoint) continue;
      Node& parent = facts_[nodes_.parents[node]];
      parent.claims_down = std::max(parent.claims_down, own.claims_down);
      ++parent.children_left;
    }
    for (size_t node = 0; node < nodes_.size(); ++node) reduce_node(node);
  }

  [[nodiscard]] Trs exact_local(size_t node, size_t frame) const {
    Trs local = nodes_.rest(node);
    for (const size_t t : facts_[node].tracks)
      set_channel(local, tracks_[t].channel, tracks_[t].at(frame));
    return local;
  }

  /// Returns each track's lever.
  std::vector<double> place_nodes() {
    const size_t count = nodes_.size();
    places_.reserve(frames_ * count);
    std::vector<Affine> locals(count);
    std::vector<Affine> worlds;
    for (size_t f = 0; f < frames_; ++f) {
      for (size_t node = 0; node < count; ++node) locals[node] = compose(exact_local(node, f));
      worlds = local_to_world(nodes_.parents, locals);
      for (const Affine& world : worlds) places_.emplace_back(world.translation());
      for (size_t node = 0; node < count; ++node) {
        if (facts_[node].tracks.empty()) continue;
        for (const size_t other : facts_[node].family) {
          const double reach = (worlds[other].translation() - worlds[node].translation()).norm();
          facts_[node].reach = std::max(facts_[node].reach, reach + reduction_.shell);
        }
      }
    }
    std::vector<double> levers(tracks_.size());
    for (size_t t = 0; t < tracks_.size(); ++t) {
      const int32_t parent = nodes_.parents[tracks_[t].node];
      const double unit = parent == kNoJoint ? 1 : worlds[parent].linear().col(0).norm();
      levers[t] =
          tracks_[t].channel == Channel::kTranslation ? unit : facts_[tracks_[t].node].reach;
    }
    return levers;
  }

  /// Whether a node's family stays within `allowed` with this local transform, and all below exact.
  [[nodiscard]] bool holds(size_t node, size_t frame, const Trs& local, double allowed) const {
    const Node& own = facts_[node];
    const int32_t parent = nodes_.parents[node];
    const Affine world =
        parent == kNoJoint ? compose(local) : facts_[parent].lossy[frame] * compose(local);
    const Affine& exact = own.exact[frame];
    const Mat3 change = (world.linear() - exact.linear()) * inverses_[frame];
    // At least as much as it moves any point at a distance of one.
    const double spread = (change - change.transpose()).norm() / (2 * std::numbers::sqrt2) +
                          (change + change.transpose()).norm() / 2;
    const Vec3 shift = world.translation() - exact.translation();
    if (shift.norm() + spread * own.reach <= allowed) return true;
    const double room = allowed - spread * reduction_.shell;
    return std::ranges::all_of(own.family, [&](size_t other) {
      return (shift + change * (places_[frame * nodes_.size() + other] - exact.translation()))
                 .norm() <= room;
    });
  }

  void reduce_track(size_t t, double allowed) {
    const DenseTrack& track = tracks_[t];
    const auto keeps = [&](const Timeline& keys, std::span<const Vec4> values) {
      return play_keys(keys, values, track.channel, frames_, [&](size_t f, const Vec4& value) {
        Trs local = locals_[f];
        set_channel(local, track.channel, value);
        return holds(track.node, f, local, allowed);
      });
    };
    const auto settle = [&](const Timeline& keys, std::span<const Vec4> values) {
      play_keys(keys, values, track.channel, frames_, [&](size_t f, const Vec4& value) {
        set_channel(locals_[f], track.channel, value);
        return true;
      });
    };
    const std::vector<Timeline>& timelines = result_.timelines;
    const Trs rest = nodes_.rest(track.node);
    const Vec3& vector = track.channel == Channel::kScale ? rest.scale : rest.translation;
    const std::array own{track.width() == 4 ? rest.rotation.coeffs()
                                            : Vec4(vector.x(), vector.y(), vector.z(), 0)};
    if (keeps(timelines[0], own)) return settle(timelines[0], own);

    const auto passes = [&](int level, int precision) {
      return keeps(timelines[level], StoredKeys(track, timelines[level], precision).values);
    };
    const int finest = static_cast<int>(timelines.size()) - 1;
    const int most = StoredKeys::most_precision(track.channel);
    const int least = quantises_ ? fewest(StoredKeys::kLeastPrecision, most,
                                          [&](int precision) { return passes(finest, precision); })
                                 : most + 1;
    // Every key as a float adds no error.
    ReducedTrack& best = result_.tracks[t] = {finest};
    double fewest_bytes = INFINITY;
    for (const int spare : kSparePrecisions) {
      if (spare > 0 && least + spare > most) break;
      const int precision = least > most ? 0 : least + spare;
      const int level = fewest(0, finest, [&](int each) { return passes(each, precision); });
      if (level > finest) continue;
      const Timeline& keys = timelines[level];
      const double bytes =
          StoredKeys(track, keys, precision).bytes +
          (is_used_[level] ? 0 : kNewTimelineBytesPerKey * static_cast<double>(keys.size()));
      if (bytes < fewest_bytes) best = {level, precision};
      fewest_bytes = std::min(fewest_bytes, bytes);
    }
    StoredKeys stored(track, timelines[best.timeline], best.precision);
    settle(timelines[best.timeline], stored.values);
    best.words = std::move(stored.words);
    is_used_[best.timeline] = true;
  }

  void reduce_node(size_t node) {
    Node& own = facts_[node];
    Node* parent = nodes_.parents[node] == kNoJoint ? nullptr : &facts_[nodes_.parents[node]];
    if (own.claims_down > 0) {
      locals_.resize(frames_);
      inverses_.resize(frames_);
      own.exact.resize(frames_);
      for (size_t f = 0; f < frames_; ++f) {
        locals_[f] = exact_local(node, f);
        own.exact[f] = parent ? parent->exact[f] * compose(locals_[f]) : compose(locals_[f]);
        inverses_[f] = own.exact[f].linear().inverse();
        // It is scaled to nothing here, so a change counts in full.
        if (!inverses_[f].allFinite()) inverses_[f].setIdentity();
      }
      // Errors add as squares do, so what is left of the square is shared out on the way down.
      own.spent = parent ? parent->spent : 0;
      const double share = (1 - own.spent) / own.claims_down;
      for (const size_t t : own.tracks) {
        own.spent = std::min(1.0, own.spent + share * claims_[t]);
        reduce_track(t, reduction_.tolerance * std::sqrt(own.spent));
      }
      own.lossy.resize(frames_);
      for (size_t f = 0; f < frames_; ++f)
        own.lossy[f] = parent ? parent->lossy[f] * compose(locals_[f]) : compose(locals_[f]);
    }
    if (parent) --parent->children_left;
    for (Node* each : {&own, parent}) {
      if (!each || each->children_left > 0) continue;
      each->exact = std::vector<Affine>();
      each->lossy = std::vector<Affine>();
    }
  }

  const Skeleton& nodes_;
  std::span<const DenseTrack> tracks_;
  size_t frames_;
  Reduction reduction_;
  bool quantises_ = false;
  std::vector<Node> facts_;
  std::vector<double> claims_;  // of each track, to the tolerance
  std::vector<Vec3> places_;    // frames x nodes, exact
  // For each frame, of the node in hand.
  std::vector<Trs> locals_;
  std::vector<Mat3> inverses_;
  std::vector<bool> is_used_;
  ReducedKeys result_;
};

}  // namespace

ReducedKeys reduce_keys(const Skeleton& nodes, std::span<const DenseTrack> tracks, size_t frames,
                        const Reduction& reduction) {
  check_limit(static_cast<double>(frames) * static_cast<double>(nodes.size()),
              limits::kReducedSamples, "frames times joints, for a tolerance or compression,");
  for (const DenseTrack& track : tracks) {
    if (track.node < 0 || std::cmp_greater_equal(track.node, nodes.size()) || frames == 0 ||
        track.values.size() != frames * track.width() ||
        first_beyond(track.values, limits::kMagnitude) < track.values.size())
      fail("bad-motion", {"a track is not valid in every frame."});
  }
  return Reducer(nodes, tracks, frames, reduction).run();
}

}  // namespace marrow
