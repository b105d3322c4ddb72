import { AXES, type SourceOptions, UNITS } from "../core/analysis.js";
import type { BoneMap } from "../core/bone-map.js";
import { fromJson } from "../core/checks.js";
import { checkLimit, MAX_RECORD_BYTES } from "../core/limits.js";
import { decodeText } from "../core/text.js";
import { namingFile, readInput } from "../node/files.js";
import { numberFlag, oneOf, UsageError } from "./terminal.js";

/** The flags that override what is detected in a motion. */
export const SOURCE_FLAGS = {
  units: { type: "string" },
  "up-axis": { type: "string" },
  facing: { type: "string" },
  floor: { type: "string" },
  fps: { type: "string" },
  "bone-map": { type: "string" },
} as const;

export const SOURCE_HELP = `  --units UNIT                 ${UNITS.join(", ")}, or the metres in one unit
  --up-axis AXIS               ${AXES.join(", ")}
  --facing AXIS                the file's axis that becomes +Z
  --floor HEIGHT               the floor's height, in the file's units
  --fps RATE                   the true frame rate, where the file's is wrong
  --bone-map FILE.json         joints for roles, as {"leftUpperLeg": "LeftLeg"}`;

type Flags = Partial<Record<keyof typeof SOURCE_FLAGS, string | undefined>>;

function axis(flag: string, value: string | undefined): SourceOptions["upAxis"] {
  return oneOf(flag, value?.toUpperCase().replace(/^[XYZ]$/, "+$&"), AXES);
}

function units(value: string | undefined): SourceOptions["units"] {
  if (value === undefined) return undefined;
  const named = UNITS.find((unit) => unit === value.toLowerCase());
  if (named ?? (Number(value) > 0 && Number.isFinite(Number(value)))) return named ?? Number(value);
  throw new UsageError(`--units must be one of ${UNITS.join(", ")} or a number, not "${value}".`);
}

export function readBoneMap(path: string | undefined): BoneMap | undefined {
  if (path === undefined) return undefined;
  const bytes = readInput(path);
  checkLimit(bytes.length, MAX_RECORD_BYTES, `${path}: its size in bytes`);
  const text = namingFile(path, () => decodeText(bytes));
  return fromJson(
    text,
    `${path}: this is not a bone map (JSON in UTF-8)`,
    "bad-bone-map",
    (map) => map,
  );
}

export function sourceOptions(flags: Flags): SourceOptions {
  const fps = numberFlag("fps", flags.fps);
  if (fps !== undefined && fps <= 0) throw new UsageError("--fps must be above zero.");
  return {
    units: units(flags.units),
    upAxis: axis("up-axis", flags["up-axis"]),
    facing: axis("facing", flags.facing),
    floorHeight: numberFlag("floor", flags.floor),
    fps,
    boneMap: readBoneMap(flags["bone-map"]),
  };
}
