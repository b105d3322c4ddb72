import * as check from "../core/checks.js";
import { MAX_MAGNITUDE } from "../core/limits.js";
import { known, type OptionNames, withoutSlips } from "../core/options.js";
import type { PinholeCamera, SolverOptions } from "./types.js";

const MODES = ["quickik", "adaptive"] as const;

export const SOLVER_OPTIONS: OptionNames<Omit<SolverOptions, "camera">> = {
  mode: 1,
  maxIterations: 1,
  damping: 1,
  neutralWeight: 1,
  positionTolerance: 1,
  angleTolerance: 1,
};

export function finiteNumbers(values: unknown, name: string, length: number): number[] {
  return Array.from(check.numbers(values, name, length), (value) =>
    check.within(value, `each number of ${name}`, -MAX_MAGNITUDE, MAX_MAGNITUDE),
  );
}

function checkedCamera(camera: PinholeCamera): object {
  const { rotation = [1, 0, 0, 0, 1, 0, 0, 0, 1], translation = [0, 0, 0] } = withoutSlips(
    camera,
    ["rotation", "translation"],
    "camera",
  );
  return {
    fx: check.finite(camera.fx, "camera.fx"),
    fy: check.finite(camera.fy, "camera.fy"),
    cx: check.finite(camera.cx, "camera.cx"),
    cy: check.finite(camera.cy, "camera.cy"),
    rotation: finiteNumbers(rotation, "camera.rotation", 9),
    translation: finiteNumbers(translation, "camera.translation", 3),
  };
}

export function checkedOptions(options: SolverOptions): object {
  const {
    mode = "adaptive",
    maxIterations = mode === "adaptive" ? 100 : 10,
    damping = 1e-6,
    neutralWeight = 1e-3,
    positionTolerance = 1e-3,
    angleTolerance = 1e-3,
    camera,
  } = known(options, { ...SOLVER_OPTIONS, camera: 1 });
  return {
    mode: check.choice(mode, "mode", MODES),
    maxIterations: check.integer(maxIterations, "maxIterations", 0),
    damping: check.within(damping, "damping", 0, MAX_MAGNITUDE),
    neutralWeight: check.within(neutralWeight, "neutralWeight", 0, MAX_MAGNITUDE),
    positionTolerance: check.within(positionTolerance, "positionTolerance", 0, MAX_MAGNITUDE),
    angleTolerance: check.within(angleTolerance, "angleTolerance", 0, MAX_MAGNITUDE),
    camera: camera === undefined ? undefined : checkedCamera(camera),
  };
}
