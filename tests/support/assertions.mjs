import assert from "node:assert/strict";

import { MarrowError } from "marrow-motion";

/** NaN if any pair is. */
export function maxDifference(actual, expected) {
  assert.equal(actual.length, expected.length, "lengths differ");
  let worst = 0;
  for (let i = 0; i < actual.length; i++)
    worst = Math.max(worst, Math.abs(actual[i] - expected[i]));
  return worst;
}

/** The largest distance between matching flat xyz. */
export function maxDistance(a, b) {
  assert.equal(a.length, b.length, "lengths differ");
  let worst = 0;
  for (let i = 0; i < a.length; i += 3) {
    const [x, y, z] = [a[i] - b[i], a[i + 1] - b[i + 1], a[i + 2] - b[i + 2]];
    worst = Math.max(worst, x * x + y * y + z * z);
  }
  return Math.sqrt(worst);
}

export function assertBelow(value, bound, what = "the difference") {
  assert.ok(value <= bound, `${what} is ${value}, over ${bound}`);
}

export function assertClose(actual, expected, tolerance, what) {
  const flat = (values) => (ArrayBuffer.isView(values) ? values : [values].flat(Infinity));
  assertBelow(maxDifference(flat(actual), flat(expected)), tolerance, what);
}

export function assertRefused(call, code, pattern = /./) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof MarrowError, `not a MarrowError: ${error}`);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, pattern);
    return true;
  });
}

/** Repeatable numbers in [0, 1). */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
