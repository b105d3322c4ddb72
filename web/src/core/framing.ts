import { parseSceneBox } from "./boxes.js";
import {
  type Camera,
  clippingPlanes,
  type Intrinsics,
  intrinsicsFromFov,
  type Position,
  rotationYXZ,
  withMatrices,
} from "./camera.js";
import * as check from "./checks.js";
import { MarrowError } from "./error.js";
import { PLAYBACK_OPTIONS, type PlaybackOptions, writePlayback } from "./frame-input.js";
import { core, type View } from "./native.js";
import { known, type OptionNames, picked } from "./options.js";
import { type Rig, rigAddress } from "./rig.js";
import { checkedTake } from "./take.js";
import type { SceneBox, Take } from "./types.js";

export const DEFAULT_MIN_DEPTH = 0.3;
const BINDING_AXES = ["x", "y", "depth"] as const;

export interface FramingOptions {
  /** Pixels: 832 × 480 by default. */
  width?: number;
  height?: number;
  /** The lens, in whole millimetres on a full-frame sensor: 35 by default. */
  fMm?: number;
  /** 0, the default, is on +Z; 90 is on +X. */
  azimuthDeg?: number;
  /** Positive looks down: 5 by default. */
  elevationDeg?: number;
  /** The share of the image kept clear on each side: 0.08 by default. */
  margin?: number;
  /** No point comes nearer than this many metres: 0.3 by default. */
  minDepth?: number;
}

export const FRAMING_OPTIONS: OptionNames<FramingOptions> = {
  width: 1,
  height: 1,
  fMm: 1,
  azimuthDeg: 1,
  elevationDeg: 1,
  margin: 1,
  minDepth: 1,
};

/** All that framing needs to know of a set of points, for one direction and lens. */
export interface Support {
  axp: number;
  axm: number;
  ayp: number;
  aym: number;
  zmax: number;
  /** The reach away from the camera. CozyClay's supports lack it. */
  away?: number;
  count: number;
}

export function orbitRotation(
  azimuthDeg: number,
  elevationDeg: number,
): { yaw: number; pitch: number; R: number[] } {
  const yaw = (check.finite(azimuthDeg, "azimuthDeg") * Math.PI) / 180;
  const pitch = (-check.finite(elevationDeg, "elevationDeg") * Math.PI) / 180;
  return { yaw, pitch, R: rotationYXZ(yaw, pitch) };
}

export function fovDegFromFMm(fMm: number, width: number, height: number): number {
  const focal = core.api.focalPxFromMm(
    check.positive(fMm, "fMm"),
    check.positive(width, "width"),
    check.positive(height, "height"),
  );
  return core.api.fovFromFocal(focal, height);
}

export function marginSlopes(
  { fx, fy, width, height }: Pick<Intrinsics, "fx" | "fy" | "width" | "height">,
  margin: number,
): { kx: number; ky: number } {
  check.finite(margin, "margin");
  return {
    kx: core.api.marginSlope(fx, width, margin),
    ky: core.api.marginSlope(fy, height, margin),
  };
}

function withDefaults(options: FramingOptions): Required<FramingOptions> {
  const {
    width = 832,
    height = 480,
    fMm = 35,
    azimuthDeg = 0,
    elevationDeg = 5,
    margin = 0.08,
    minDepth = DEFAULT_MIN_DEPTH,
  } = check.object(options, "options");
  return { width, height, fMm, azimuthDeg, elevationDeg, margin, minDepth };
}

function lensOf({ width, height, fMm }: Required<FramingOptions>): Intrinsics {
  return intrinsicsFromFov({ width, height, fovDeg: fovDegFromFMm(fMm, width, height) });
}

export function supportArgs(options: FramingOptions): View & { R: number[] } {
  const framing = withDefaults(options);
  const { R } = orbitRotation(framing.azimuthDeg, framing.elevationDeg);
  return { R, ...marginSlopes(lensOf(framing), framing.margin) };
}

export function toSupport(
  [axp, axm, ayp, aym, zmax, away]: Iterable<number>,
  count: number,
): Support {
  return { axp, axm, ayp, aym, zmax, away, count };
}

function checkedView(R: ArrayLike<number>, kx: number, ky: number): View {
  return { R: check.numbers(R, "R", 9), kx: check.finite(kx, "kx"), ky: check.finite(ky, "ky") };
}

export function supportValues(
  points: ArrayLike<number>,
  R: ArrayLike<number>,
  kx: number,
  ky: number,
): Support {
  const count = check.rows(points, "points", 3);
  return toSupport(core.api.supportOfPoints(points, checkedView(R, kx, ky)), count);
}

export function mergeSupports(list: readonly Support[]): Support {
  const merged = toSupport(new Float64Array(6).fill(-Infinity), 0);
  for (const support of list) {
    for (const key of ["axp", "axm", "ayp", "aym", "zmax", "away"] as const) {
      if (support[key]! > merged[key]!) merged[key] = support[key]!;
    }
    merged.count += support.count;
  }
  return merged;
}

export function solvePlacement(
  support: Support,
  R: ArrayLike<number>,
  { kx, ky }: { kx: number; ky: number },
  minDepth = DEFAULT_MIN_DEPTH,
): { position: Position; rotated: number[]; bindingAxis: "x" | "y" | "depth" } {
  const { axp, axm, ayp, aym, zmax, count } = check.object(support, "support");
  const reach = [axp, axm, ayp, aym, zmax, 0];
  if (!(count > 0) || !reach.every(Number.isFinite)) {
    throw new MarrowError("bad-argument", "there are no points to frame, or they are not finite.");
  }
  const placed = core.api.placeCamera(
    reach,
    checkedView(R, kx, ky),
    check.finite(minDepth, "minDepth"),
  );
  const [x, y, z] = placed.position;
  return {
    position: { x, y, z },
    rotated: [...placed.rotated],
    bindingAxis: BINDING_AXES[placed.bindingAxis],
  };
}

export function buildCamera(options: FramingOptions & { support: Support }): Camera {
  const framing = withDefaults(options);
  const { azimuthDeg, elevationDeg, margin, minDepth } = framing;
  const gvhmrFMm = check.integer(framing.fMm, "fMm", 1);
  const lens = lensOf(framing);
  const { yaw, pitch, R } = orbitRotation(azimuthDeg, elevationDeg);
  const { position, rotated, bindingAxis } = solvePlacement(
    options.support,
    R,
    marginSlopes(lens, margin),
    minDepth,
  );
  return withMatrices({
    ...lens,
    gvhmrFMm,
    azimuthDeg,
    elevationDeg,
    margin,
    position,
    yaw,
    pitch,
    bindingAxis,
    ...clippingPlanes(
      rotated[2] - options.support.zmax,
      rotated[2] + (options.support.away ?? -Infinity),
    ),
  });
}

/** The nearest camera of the given direction that keeps all the flat xyz inside the margin. */
export function fitCameraToPoints(points: ArrayLike<number>, options: FramingOptions = {}): Camera {
  const { R, kx, ky } = supportArgs(known(options, FRAMING_OPTIONS));
  return buildCamera({ ...options, support: supportValues(points, R, kx, ky) });
}

/**
 * The nearest camera of the given direction that keeps every vertex and joint of every frame inside
 * the margin, and the scene box if there is one. No vertex is stored.
 */
export function fitCamera(
  rig: Rig,
  take: Take,
  options: FramingOptions & PlaybackOptions & { sceneBox?: SceneBox | undefined } = {},
): Camera {
  const view = supportArgs(
    known(options, { ...FRAMING_OPTIONS, ...PLAYBACK_OPTIONS, sceneBox: 1 }),
  );
  writePlayback(take, 0, picked(options, PLAYBACK_OPTIONS));
  const supports = [
    toSupport(core.api.takeSupport(rigAddress(rig), checkedTake(take), view), take.frames),
  ];
  if (options.sceneBox !== undefined) {
    const corners = core.api.sceneBoxCorners(parseSceneBox(options.sceneBox));
    supports.push(supportValues(corners, view.R, view.kx, view.ky));
  }
  return buildCamera({ ...options, support: mergeSupports(supports) });
}
