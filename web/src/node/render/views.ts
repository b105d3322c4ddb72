// The cameras that the options ask for.
import { resolve } from "node:path";

import type { Camera } from "../../core/camera.js";
import { cameraFromRecord } from "../../core/camera-record.js";
import * as check from "../../core/checks.js";
import { MarrowError } from "../../core/error.js";
import { type FramingOptions, supportArgs } from "../../core/framing.js";
import { MAX_RENDER_CAMERAS } from "../../core/limits.js";
import { render } from "../../render/native.js";
import { namingFile, readInput } from "../files.js";
import { type PathKey, pathKeysOf } from "./camera-path.js";
import type { RenderOptions } from "./options.js";

export type Framing = Required<Omit<FramingOptions, "minDepth">>;

export interface CameraMove {
  /** Degrees a second. */
  orbit: number;
  follow: boolean;
}

/** A camera, which is fitted, given or on a path. */
export interface View {
  /** Within the motion's: none when it is the only one. */
  folder: string;
  source?: string | undefined;
  framing?: Framing;
  move?: CameraMove | undefined;
  given?: Camera;
  path?: { keys: PathKey[]; width: number; height: number };
}

const FASTEST_ORBIT = 3600;

export function distinct<T>(list: T[], name: string): T[] {
  if (!Array.isArray(list)) check.refuse(name, "an array", list);
  if (new Set(list).size === list.length) return Array.from(list);
  const twice = list.find((item, at) => list.indexOf(item) < at);
  throw new MarrowError("bad-argument", `${String(twice)} is given twice among the ${name}.`);
}

function givenView(camera: Camera | string, index: number, options: RenderOptions): View {
  const source = typeof camera === "string" ? resolve(camera) : undefined;
  const record = source ? new TextDecoder().decode(readInput(source)) : camera;
  return namingFile(source ?? `cameras[${index}]`, () => {
    const given = cameraFromRecord(record);
    for (const side of ["width", "height"] as const) {
      check.integer(given[side], `its ${side}`, 1);
      if ((options[side] ?? given[side]) === given[side]) continue;
      const message = `its ${side} is ${given[side]}, but ${options[side]} was asked for.`;
      throw new MarrowError("bad-camera", message);
    }
    return { folder: `camera${index + 1}`, given, source };
  });
}

function fittedViews(options: RenderOptions, margin: number): View[] {
  const { width = 832, height = 480, fMm = 35, azimuthDeg = 0, elevationDeg = 5 } = options;
  const [azimuths, elevations] = [azimuthDeg, elevationDeg].map((angles, i) =>
    distinct([angles].flat(), i === 0 ? "azimuths" : "elevations"),
  );
  check.integer(
    azimuths.length * elevations.length,
    "the number of cameras",
    1,
    MAX_RENDER_CAMERAS,
  );
  const lens = {
    width: check.integer(width, "width", 1),
    height: check.integer(height, "height", 1),
    fMm: check.integer(fMm, "the lens's millimetres", 1),
    margin,
  };
  render.api.checkImageSize(width, height);
  const { cameraPath, follow = false } = options;
  if (cameraPath !== undefined) {
    const source = typeof cameraPath === "string" ? resolve(cameraPath) : undefined;
    return [{ folder: "", source, path: { keys: pathKeysOf(cameraPath, fMm), width, height } }];
  }
  const orbit = check.within(options.orbit ?? 0, "orbit", -FASTEST_ORBIT, FASTEST_ORBIT);
  const move = orbit !== 0 || follow ? { orbit, follow: Boolean(follow) } : undefined;
  return azimuths.flatMap((azimuthDeg) =>
    elevations.map((elevationDeg) => {
      const framing = { ...lens, azimuthDeg, elevationDeg };
      supportArgs(framing);
      return { folder: `az${azimuthDeg}_el${elevationDeg}`, framing, move };
    }),
  );
}

export function viewsOf(options: RenderOptions, margin: number, video: boolean): View[] {
  const cameras = distinct(options.cameras ?? [], "cameras");
  check.integer(cameras.length, "the number of cameras", 0, MAX_RENDER_CAMERAS);
  const ways = [
    cameras.length > 0,
    options.cameraPath !== undefined,
    options.orbit || options.follow,
  ];
  if (ways.filter(Boolean).length > 1)
    throw new MarrowError(
      "bad-argument",
      "give only one of: cameras; a camera's path; orbit and follow.",
    );
  const views = cameras.length
    ? cameras.map((camera, index) => givenView(camera, index, options))
    : fittedViews(options, margin);
  for (const { width, height } of views.map((view) => view.given ?? view.framing ?? view.path!)) {
    render.api.checkImageSize(width, height);
    if (!video || (width % 2 === 0 && height % 2 === 0)) continue;
    const message = `a yuv420p video needs an even width and height, not ${width}×${height}.`;
    throw new MarrowError("bad-argument", message);
  }
  return views.length > 1 ? views : [{ ...views[0], folder: "" }];
}
