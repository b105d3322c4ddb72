/** A copy with NaN wherever `isDropped(frame, joint)`. */
export function drop(points, joints, isDropped) {
  const copy = points.slice();
  for (let i = 0; i < points.length / 3; i++) {
    if (isDropped(Math.floor(i / joints), i % joints)) copy.fill(NaN, i * 3, i * 3 + 3);
  }
  return copy;
}

/** Gaps of `length` frames that take about a tenth of each joint's track, each at its own times. */
export function gaps(length, random) {
  const ends = [];
  return (frame, joint) => {
    if (frame > (ends[joint] ?? 0) && random() < 1 / (9 * length)) ends[joint] = frame + length;
    return frame < ends[joint];
  };
}

const distance = (a, i, b, k) => Math.hypot(a[i] - b[k], a[i + 1] - b[k + 1], a[i + 2] - b[k + 2]);

/** Mean errors: of the seen points, of the dropped, and of holding the last seen in their place. */
export function score(truth, given, fitted, joints) {
  const errors = { seen: [], dropped: [], held: [] };
  const lastSeen = [];
  for (let i = 0; i < truth.length; i += 3) {
    const joint = (i / 3) % joints;
    if (!Number.isNaN(given[i])) {
      errors.seen.push(distance(truth, i, fitted, i));
      lastSeen[joint] = i;
    } else if (lastSeen[joint] !== undefined) {
      errors.dropped.push(distance(truth, i, fitted, i));
      errors.held.push(distance(truth, i, truth, lastSeen[joint]));
    }
  }
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  return { seen: mean(errors.seen), dropped: mean(errors.dropped), held: mean(errors.held) };
}
