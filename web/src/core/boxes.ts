import { toRows } from "./camera.js";
import * as check from "./checks.js";
import { type PlaybackOptions, writePlayback } from "./frame-input.js";
import { core } from "./native.js";
import { type Rig, rigAddress } from "./rig.js";
import { checkedTake } from "./take.js";
import type { Box, BoxContact, SceneBox, Take, TakeContact, Vec3 } from "./types.js";

// CozyClay's bounds on a scene object.
const [MIN_SIZE_METRES, MAX_SIZE_METRES, MAX_DISTANCE_METRES] = [0.1, 100, 240];

/** Reads `{min, max}` from an object or JSON text, into a copy. */
export function parseBox(value: Box | string): Box {
  return check.fromJson(value, "box", "bad-box", (fields) => {
    const corner = (key: string): Vec3 =>
      Array.from(check.numbers(fields[key], key, 3), (n, i) =>
        check.finite(n, `${key}[${i}]`),
      ) as Vec3;
    const [min, max] = [corner("min"), corner("max")];
    min.forEach((low, i) => {
      if (low > max[i]) check.refuse(`min[${i}]`, `at most max[${i}], ${max[i]}`, low);
    });
    return { min, max };
  });
}

/** How near the flat xyz come to a box. */
export function boxContact(points: ArrayLike<number>, box: Box): BoxContact {
  check.rows(points, "points", 3);
  return core.api.boxContact(points, parseBox(box));
}

/** How near the skinned vertices come to a box in each frame. No vertex is stored. */
export function takeContact(
  rig: Rig,
  take: Take,
  box: Box,
  options: PlaybackOptions = {},
): TakeContact {
  writePlayback(take, 0, options);
  return core.api.takeContacts(rigAddress(rig), checkedTake(take), parseBox(box));
}

/** Reads a scene box from an object or JSON text. `rot` is optional; `scaleX` may stand for `sx`. */
export function parseSceneBox(value: object | string): SceneBox {
  return check.fromJson(value, "scene box", "bad-box", (fields) => {
    // A CozyClay object has other keys too, and only `rot` could go missing unnoticed.
    const slip = Object.keys(fields).find((key) => /^(yaw|rot(?![xz]))/i.test(key));
    if (slip && !("rot" in fields)) check.refuse("the key of its turn", "rot", slip);
    return sceneBoxOf(fields);
  });
}

/** As CozyClay reads one, which passes over any other key. */
export function sceneBoxOf(value: object | string): SceneBox {
  return check.fromJson(value, "scene box", "bad-box", (fields) => {
    const place = (key: string): number =>
      check.within(fields[key], key, -MAX_DISTANCE_METRES, MAX_DISTANCE_METRES);
    const size = (key: string, alias: string): number =>
      check.within(fields[key] ?? fields[alias], key, MIN_SIZE_METRES, MAX_SIZE_METRES);
    return {
      x: place("x"),
      z: place("z"),
      rot: core.api.wrapDegrees(check.finite(fields.rot ?? 0, "rot")),
      sx: size("sx", "scaleX"),
      sy: size("sy", "scaleY"),
      sz: size("sz", "scaleZ"),
    };
  });
}

/** The content of `scene.json`. */
export interface SceneBoxRecord extends Partial<Box> {
  kind: "cube";
  placement: SceneBox;
  centre: Vec3;
  halfExtents: Vec3;
  yawDeg: number;
  /** Bits 0, 1 and 2 of a corner's index choose the high side of the box's own x, y and z. */
  corners: Vec3[];
  convention: string;
}

/** A scene box's corners and measures. One that is not turned also has `min` and `max`. */
export function sceneBoxRecord(value: object | string): SceneBoxRecord {
  const box = parseSceneBox(value);
  const corners = toRows(core.api.sceneBoxCorners(box), 3) as Vec3[];
  return {
    kind: "cube",
    placement: box,
    centre: [box.x, box.sy / 2, box.z],
    halfExtents: [box.sx / 2, box.sy / 2, box.sz / 2],
    yawDeg: box.rot,
    ...(box.rot === 0 ? { min: [...corners[0]], max: [...corners[7]] } : {}),
    corners,
    convention: "Metres, with +Y up. The cube stands on y = 0 and is turned yawDeg about +Y.",
  };
}
