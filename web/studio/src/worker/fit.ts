import type { Camera, FramingOptions } from "marrow-motion";
import type { Object3D } from "three";

import type { NodeModel, Report, Setup } from "../model.js";
import { isBody, modelOf, readTarget } from "./characters.js";
import { convert } from "./convert.js";
import { latest } from "./latest.js";

const lastScene = latest<Object3D>();

/** The camera for the result, in metres along the axes of the exported GLB. Azimuth 0 is its front. */
export async function fit(report: Report, setup: Setup, framing: FramingOptions): Promise<Camera> {
  const { target, result } = await convert(report, setup);
  const character = (await readTarget(setup.character))!;
  if (isBody(character)) return character.fit(report, result!.after.body!, framing);
  const { fitCameraToClip, init } = await import("marrow-motion/three");
  const { sceneOf } = await import("../scene-of.js");
  await init();
  const root = await lastScene([setup.character.id], async () =>
    sceneOf((await modelOf(report, setup.character)) as NodeModel, false),
  );
  report("Fitting the camera", 0.5);
  const { toWorld, metresPerUnit } = target!;
  root.scale.setScalar(metresPerUnit);
  const front = Math.round((Math.atan2(toWorld[2], toWorld[10]) * 180) / Math.PI);
  const azimuthDeg = (framing.azimuthDeg ?? 0) + front;
  return fitCameraToClip(root, result!.after.clip, { ...framing, azimuthDeg });
}
