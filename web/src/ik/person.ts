// A person's keypoints with no skeleton: the layout, the axes and the bones are all found.
import { axisVector } from "../core/analysis.js";
import * as check from "../core/checks.js";
import type { Axis } from "../core/model.js";
import { known, withoutSlips, withoutUndefined } from "../core/options.js";
import { ik } from "./native.js";
import { type ProgressOptions, withProgress } from "./progress.js";
import type { PersonFit, PersonKeypoints } from "./types.js";

export interface PersonOptions extends ProgressOptions {
  /** The order of the points, such as `coco`. By default their names or their bones tell it. */
  layout?: string | undefined;
  /** By default the layout's usual rate, with a warning. */
  fps?: number | undefined;
  /** The points' own. Detected by default. */
  upAxis?: Axis | undefined;
}

/** Its place among the layouts. Case and separators do not matter. */
export function layoutIndex(layout: string): number {
  const names = ik.api.layouts().map(({ name }) => name);
  const plain = typeof layout === "string" ? layout.toLowerCase().replace(/[-_. ]/g, "") : layout;
  return check.choice(names.includes(plain) ? plain : layout, "layout", names);
}

/** A clip from a pose estimator's or a generator's 3D points. It has +Y up, in the points' units. */
export function clipFromKeypoints(
  keypoints: PersonKeypoints,
  options: PersonOptions = {},
): PersonFit {
  const given = withoutSlips(keypoints, ["frameCount", "points", "names", "weights"], "keypoints");
  const { layout, fps, upAxis } = known(options, { layout: 1, fps: 1, upAxis: 1, onProgress: 1 });
  const { points, names, weights } = given;
  const frameCount = check.integer(given.frameCount, "keypoints.frameCount", 1);
  const count = check.rows(points, "keypoints.points", frameCount * 3);
  const recording = {
    frameCount,
    points,
    names: names === undefined ? names : check.strings(names, "keypoints.names", count),
    weights:
      weights === undefined
        ? weights
        : check.numbers(weights, "keypoints.weights", frameCount * count),
    layout: layout === undefined ? layout : layoutIndex(layout),
    fps: fps === undefined ? fps : check.positive(fps, "fps"),
    up: axisVector(upAxis, "upAxis"),
  };
  const { fit, turn, isGrounded, warnings, ...found } = withProgress(
    options,
    frameCount,
    (report) => ik.api.fitPerson(recording, report),
  );
  const { clip, residuals, swappedFrames, outlierFrames } = fit;
  const space = withoutUndefined({
    upAxis: "+Y" as const,
    floorHeight: isGrounded ? 0 : undefined,
  });
  return {
    ...found,
    ...{ residuals, swappedFrames, outlierFrames },
    clip: { ...clip, space, body: { turn } },
    warnings: [...warnings, ...fit.warnings],
  };
}
