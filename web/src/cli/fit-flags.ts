import type { FitFileOptions } from "marrow-motion/node";

import { encodingFlag } from "./reading.js";
import { FORCE_FLAG, FORCE_HELP, numberFlag, oneOf, parseFlags, UsageError } from "./terminal.js";

export const help = `marrow fit KEYPOINTS --out FILE [options]
marrow fit KEYPOINTS.npz --model DIR --out FILE [options]
marrow fit KEYPOINTS.npz --plan FILE --out FILE [options]

Finds the joint angles that give tracked 3D points. KEYPOINTS.npz holds pts3d (frames, points, 3),
with NaN where a point was not seen, and point_names. It may hold weights, absent and fps. With
no --model or --plan the points are a person's, in any file and layout that convert reads.

  --layout NAME           of a person's unnamed points, such as coco (default: detected)
  --model DIR             a fly's model pack, with its models, bindings and skeletons folders
  --plan FILE             any other body: a body plan in JSON, or a BVH file for its skeleton
  --out FILE              .npz or .csv, with angles in radians; or .bvh
  --plan-out FILE.json    save the body plan that was solved
  --plot FILE.svg         draw the angles and residuals over time
  --force                 ${FORCE_HELP}
  --fps N                 the recording's frame rate (default: its member fps; for a BVH, else 30)
  --point-names A,B       the points' names in order, in place of the file's
  --absent A,B            points that are not on this body
  --approximate A,B       points to leave out of the residual

With --model:

  --legs-only             leave out the head, the abdomen and any other chain
  --legs A,B              fit only these legs
  --chains A,B            fit only these chains
  --free                  the body moves (default: it is tethered)
  --no-mirror             keep each side's own segment lengths
  --overrides FILE        bounds and markers, in TOML or JSON
  --model-name NAME       which model, where DIR has several
  --skeleton NAME         which skeleton, where DIR binds several
  --overlay FILE.png      draw the posed mesh with the keypoints
  --frame N               the frame to draw (default: 0)
  --hide A,B              parts of the mesh not to draw, such as wings
  --azimuth DEG           0 is the front and 90 the left (default: 60)
  --elevation DEG         90 is above (default: 20)

With a BVH file's skeleton, whose joints the points are named after:

  --bone-lengths measured|scaled|skeleton    from the points (the default), or the skeleton's own
  --encoding NAME                            the file's, such as shift_jis (default: utf-8)

Otherwise the solver has deeperfly's defaults for a fly, and the adaptive mode's for another plan:

  --mode quickik|adaptive, --iterations N, --damping X, --neutral-weight X, --tolerance X`;

const TEXT = { type: "string" } as const;
const SWITCH = { type: "boolean" } as const;
const PICTURE_FLAGS = { frame: TEXT, hide: TEXT, azimuth: TEXT, elevation: TEXT } as const;
const MODEL_FLAGS = {
  "legs-only": SWITCH,
  legs: TEXT,
  chains: TEXT,
  free: SWITCH,
  "no-mirror": SWITCH,
  overrides: TEXT,
  "model-name": TEXT,
  skeleton: TEXT,
  overlay: TEXT,
} as const;
const SOLVER_FLAGS = {
  mode: TEXT,
  iterations: TEXT,
  damping: TEXT,
  "neutral-weight": TEXT,
  tolerance: TEXT,
} as const;
const FLAGS = {
  ...PICTURE_FLAGS,
  ...MODEL_FLAGS,
  ...SOLVER_FLAGS,
  ...FORCE_FLAG,
  model: TEXT,
  plan: TEXT,
  layout: TEXT,
  out: TEXT,
  "plan-out": TEXT,
  plot: TEXT,
  fps: TEXT,
  absent: TEXT,
  approximate: TEXT,
  "point-names": TEXT,
  "bone-lengths": TEXT,
  encoding: TEXT,
} as const;

type Flags = {
  [F in keyof typeof FLAGS]?: (typeof FLAGS)[F] extends typeof TEXT ? string : boolean;
};

function namesOf(value: string | undefined): string[] | undefined {
  return value?.split(",").flatMap((name) => name.trim() || []);
}

function bounded(
  flag: string,
  text: string | undefined,
  min: number,
  max: number,
): number | undefined {
  const value = numberFlag(flag, text);
  if (value === undefined || (value >= min && value <= max)) return value;
  throw new UsageError(`--${flag} must be from ${min} to ${max}, not ${text}.`);
}

function whole(flag: string, text: string | undefined): number | undefined {
  const value = bounded(flag, text, 0, 2 ** 31);
  if (value === undefined || Number.isInteger(value)) return value;
  throw new UsageError(`--${flag} must be a whole number, not ${text}.`);
}

function checkTogether(flags: Flags): void {
  for (const [needed, group] of [
    ["model", MODEL_FLAGS],
    ["overlay", PICTURE_FLAGS],
  ] as const) {
    const given = Object.keys(group).find((flag) => flag in flags);
    if (given && flags[needed] === undefined) throw new UsageError(`--${given} needs --${needed}.`);
  }
  if (flags["legs-only"] && flags.chains !== undefined) {
    throw new UsageError("--legs-only fits no chain, so it takes no --chains.");
  }
}

export function readFitFlags(args: string[]): { input: string; options: FitFileOptions } {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  const { out } = flags;
  if (positionals.length !== 1 || !out) {
    throw new UsageError("fit needs one file of keypoints, and --out.");
  }
  checkTogether(flags);
  const tolerance = bounded("tolerance", flags.tolerance, 0, 1e6);
  const { model, plan, plot, force, overrides, skeleton, overlay: file } = flags;
  const view = {
    frame: whole("frame", flags.frame),
    hide: namesOf(flags.hide),
    azimuthDeg: numberFlag("azimuth", flags.azimuth),
    elevationDeg: bounded("elevation", flags.elevation, -90, 90),
  };
  const options: FitFileOptions = {
    ...{ out, model, plan, plot, force, overrides, skeleton },
    layout: flags.layout,
    planOut: flags["plan-out"],
    modelName: flags["model-name"],
    overlay: file === undefined ? undefined : { file, ...view },
    fps: bounded("fps", flags.fps, 0.001, 10_000),
    absent: namesOf(flags.absent),
    pointNames: flags["point-names"]?.split(",").map((name) => name.trim()),
    boneLengths: oneOf("bone-lengths", flags["bone-lengths"], ["measured", "scaled", "skeleton"]),
    encoding: encodingFlag(flags.encoding),
    solving: {
      mode: oneOf("mode", flags.mode, ["quickik", "adaptive"]),
      maxIterations: whole("iterations", flags.iterations),
      damping: bounded("damping", flags.damping, 0, 1e6),
      neutralWeight: bounded("neutral-weight", flags["neutral-weight"], 0, 1e6),
      positionTolerance: tolerance,
      angleTolerance: tolerance,
      approximate: namesOf(flags.approximate),
    },
    planning: {
      legs: namesOf(flags.legs),
      chains: flags["legs-only"] ? [] : namesOf(flags.chains),
      freeBody: flags.free,
      mirrorLengths: !flags["no-mirror"],
    },
  };
  return { input: positionals[0], options };
}
