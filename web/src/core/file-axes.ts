// SMPL parameters are turned to +Y up as they are read. Users speak of the file's own axes.
import { axisName, axisVector } from "./analysis.js";
import type { Axis, BodyParameters, ClipSpace } from "./model.js";

type Axes = Pick<ClipSpace, "upAxis" | "facing">;

/** `entry` gives a rotation matrix by row and column. */
function turned<T extends Axes>(axes: T, entry: (row: number, column: number) => number): T {
  const turn = (name: keyof Axes): Axis | undefined => {
    const vector = axisVector(axes[name], name);
    const along = (row: number): number =>
      vector!.reduce((sum, value, column) => sum + value * entry(row, column), 0);
    return vector && axisName([0, 1, 2].map((row) => Math.round(along(row))));
  };
  return { ...axes, upAxis: turn("upAxis"), facing: turn("facing") };
}

export function inClipAxes<T extends Axes>(axes: T, { turn }: BodyParameters = {}): T {
  return turn ? turned(axes, (row, column) => turn[row * 3 + column]) : axes;
}

export function inFileAxes<T extends Axes>(axes: T, { turn }: BodyParameters = {}): T {
  return turn ? turned(axes, (row, column) => turn[column * 3 + row]) : axes;
}
