// Each change of a node's quaternion has three.js work out its Euler angles, which is half the cost of
// posing it. For the nodes that a player turns, that waits until the angles are used.
import type { Euler, Object3D, Quaternion } from "three";

const FIELDS = ["_x", "_y", "_z", "_order"] as const;
const STATE = Symbol();

interface State {
  quaternion: Quaternion;
  values: unknown[];
  /** Whether the angles are behind the quaternion, at `index`. It is shared, to stay in the cache. */
  flags: Uint8Array;
  index: number;
}
type LazyEuler = Euler & { [STATE]?: State | undefined };

function valuesOf(euler: LazyEuler): unknown[] {
  const { quaternion, values, flags, index } = euler[STATE]!;
  if (flags[index] === 0) return values;
  flags[index] = 0;
  euler.setFromQuaternion(quaternion, undefined, false);
  return values;
}

const ACCESSORS = /* @__PURE__ */ FIELDS.map((_, i) => ({
  get(this: LazyEuler): unknown {
    return valuesOf(this)[i];
  },
  set(this: LazyEuler, value: unknown): void {
    valuesOf(this)[i] = value;
  },
}));

/** After this, whoever writes the quaternion's own fields sets the flag. False if another has the node. */
export function makeLazy(
  { rotation, quaternion }: Object3D,
  flags: Uint8Array,
  index: number,
): boolean {
  const euler: LazyEuler = rotation;
  if (euler[STATE]) return false;
  euler[STATE] = { quaternion, values: euler.toArray(), flags, index };
  FIELDS.forEach((key, i) => Object.defineProperty(euler, key, ACCESSORS[i]));
  return true;
}

export function makeEager({ rotation }: Object3D): void {
  const values = valuesOf(rotation);
  FIELDS.forEach((key, i) =>
    Object.defineProperty(rotation, key, { value: values[i], writable: true }),
  );
  (rotation as LazyEuler)[STATE] = undefined;
}
