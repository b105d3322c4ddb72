import { AXES, type SourceOptions, type Span, UNITS } from "marrow-motion";
import type { FileOptions } from "marrow-motion/node";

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

export function spanOf(flags: { start?: string; end?: string }): Span {
  const [start, end] = [numberFlag("start", flags.start), numberFlag("end", flags.end)];
  if ((start ?? 0) < 0) throw new UsageError("--start must not be negative.");
  if ((end ?? Infinity) <= (start ?? 0)) throw new UsageError("--end must be after --start.");
  return { start, end };
}

export function sourceOptions(flags: Flags): FileOptions {
  const fps = numberFlag("fps", flags.fps);
  if (fps !== undefined && fps <= 0) throw new UsageError("--fps must be above zero.");
  return {
    units: units(flags.units),
    upAxis: axis("up-axis", flags["up-axis"]),
    facing: axis("facing", flags.facing),
    floorHeight: numberFlag("floor", flags.floor),
    fps,
    boneMap: flags["bone-map"],
  };
}
