import assert from "node:assert/strict";

import { assertClose } from "./assertions.mjs";

/** The same keys, but for Marrow's own, and the same values, with numbers to a tolerance. */
export function assertSamePlan(actual, expected, tolerance, path = "plan") {
  if (typeof expected === "number") return assertClose(actual, expected, tolerance, path);
  if (typeof expected !== "object" || expected === null)
    return assert.equal(actual, expected, path);
  const keys = Object.keys(actual).filter((key) => !key.startsWith("x-marrow-"));
  assert.deepEqual(keys.sort(), Object.keys(expected).sort(), path);
  for (const key of keys) assertSamePlan(actual[key], expected[key], tolerance, `${path}.${key}`);
}
