import { existsSync } from "node:fs";

import { CLEANUPS, MarrowError, parseBox, parsePlacement, parseSceneBox } from "marrow-motion";
import { RENDER_EXTRAS, type RenderExtra, type RenderOptions } from "marrow-motion/node";

import { READING_FLAGS, READING_HELP, readingOptions } from "./reading.js";
import { SOURCE_FLAGS, SOURCE_HELP, sourceOptions } from "./source-flags.js";
import { complain, numberFlag, oneOf, parseFlags, UsageError, shardOf } from "./terminal.js";

export const help = `marrow render --out DIR [--rig FILE] [options] MOTION...

Draws each motion through a fixed camera into DIR/NAME/: plate.png, mask/ and, for each variant,
video.mp4, camera.json, joints.json and meta.json. A MOTION may be a folder of them.

  --rig FILE                   a rig archive, FBX, glTF, GLB or VRM (default: the mannequin)
  --rig-bone-map FILE.json     as --bone-map, for the rig
  --body DIR                   a body model in place of a rig
  --variants LIST              of shaded (default), skin, hue+N and hue-N
  --extras LIST                of ${RENDER_EXTRAS.join(", ")}; or all
  --no-video                   masks and numbers only, which needs no ffmpeg
  --keep-frames                also write VARIANT/frames/ as PNG
  --crf N                      H.264's quality, from 0 (lossless) to 51 (default 12)
  --export-vertices            write vertices.f32 and vertices.json
  --width N, --height N        (default 832 and 480)
  --fps RATE                   (default 24)

  --f-mm N                     the lens, in whole millimetres (default 35)
  --azimuth DEG[,DEG...]       0 (default) is in front, and 90 at the character's left
  --elevation DEG[,DEG...]     above the horizon (default 5)
  --margin SHARE               of each side, kept clear (default 0.08)
  --camera FILE.json           use this camera instead of fitting one; may be repeated

  --transform JSON             {"scale":1,"yawDeg":0,"offsetX":0,"offsetY":0,"offsetZ":0}
  --scene-box JSON             a box to draw: {"x":0,"z":2,"rot":0,"sx":1,"sy":0.5,"sz":1}
  --box JSON                   a box to measure in contact.json: {"min":[0,0,1],"max":[1,1,2]}

  --workers N                  threads (default: one for each core, up to 8)
  --shard I/N                  take every Nth motion, starting at the Ith; I counts from 1
  --force                      render again what is finished, and replace files of any origin

For motions that need converting:

  --cleanup LEVEL              none, feet, body (the default) or video
${READING_HELP}
${SOURCE_HELP.replace("--fps RATE       ", "--source-fps RATE")}`;

const TEXT = { type: "string" } as const;
const SWITCH = { type: "boolean" } as const;
// The browser-based renderer's scripts pass these.
const UNNEEDED = ["url", "port", "cdp-port"] as const;

const FLAGS = {
  ...READING_FLAGS,
  ...SOURCE_FLAGS,
  ...{ out: TEXT, rig: TEXT, "rig-bone-map": TEXT, body: TEXT, variants: TEXT, extras: TEXT },
  ...{ "no-video": SWITCH, "keep-frames": SWITCH, crf: TEXT, "export-vertices": SWITCH },
  ...{ width: TEXT, height: TEXT, "f-mm": TEXT, azimuth: TEXT, elevation: TEXT, margin: TEXT },
  ...{ transform: TEXT, "scene-box": TEXT, box: TEXT, cleanup: TEXT, "source-fps": TEXT },
  ...{ workers: TEXT, shard: TEXT, force: SWITCH, url: TEXT, port: TEXT, "cdp-port": TEXT },
  camera: { type: "string", multiple: true },
} as const;

type Flags = ReturnType<typeof parseFlags<typeof FLAGS>>["values"];

function items(list: string | undefined): string[] | undefined {
  return list?.split(",").flatMap((item) => item.trim() || []);
}

/** Whatever the library refuses here came from the command line. */
function asUsage<T>(prefix: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof MarrowError ? new UsageError(prefix + error.message) : error;
  }
}

function optionsFrom(flags: Flags, out: string): RenderOptions {
  const number = (
    flag: "crf" | "width" | "height" | "fps" | "f-mm" | "margin" | "workers",
  ): number | undefined => numberFlag(flag, flags[flag]);
  const angles = (flag: "azimuth" | "elevation"): number[] | undefined =>
    items(flags[flag])?.map((angle) => numberFlag(flag, angle) as number);
  const json = <T>(
    flag: "transform" | "scene-box" | "box",
    read: (text: string) => T,
  ): T | undefined => {
    const text = flags[flag];
    return text ? asUsage(`--${flag}: `, () => read(text)) : undefined;
  };
  return {
    out,
    clip: flags.clip,
    shard: shardOf(flags.shard),
    rig: flags.rig,
    rigBoneMap: flags["rig-bone-map"],
    body: flags.body,
    variants: items(flags.variants),
    extras: flags.extras === "all" ? [...RENDER_EXTRAS] : (items(flags.extras) as RenderExtra[]),
    video: !flags["no-video"],
    keepFrames: flags["keep-frames"],
    crf: number("crf"),
    exportVertices: flags["export-vertices"],
    width: number("width"),
    height: number("height"),
    fps: number("fps"),
    fMm: number("f-mm"),
    azimuthDeg: angles("azimuth"),
    elevationDeg: angles("elevation"),
    margin: number("margin"),
    cameras: flags.camera,
    transform: json("transform", parsePlacement),
    sceneBox: json("scene-box", parseSceneBox),
    box: json("box", parseBox),
    source: {
      ...readingOptions(flags),
      ...sourceOptions({ ...flags, fps: flags["source-fps"] }),
      cleanup: oneOf("cleanup", flags.cleanup, CLEANUPS),
    },
    workers: number("workers"),
    force: flags.force,
  };
}

export function readRenderFlags(args: string[]): { paths: string[]; options: RenderOptions } {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  if (!flags.out) throw new UsageError("--out is required.");
  if (positionals.length === 0) throw new UsageError("at least one motion is required.");
  const options = optionsFrom(flags, flags.out);
  for (const flag of ["port", "cdp-port"] as const) {
    if (Number.isInteger(numberFlag(flag, flags[flag]) ?? 0)) continue;
    throw new UsageError(`--${flag} must be a whole number, not "${flags[flag]}".`);
  }
  const missing = positionals.filter((path) => !existsSync(path));
  if (missing.length > 0) throw new UsageError(`no such motion: ${missing.join(", ")}`);
  for (const flag of UNNEEDED.filter((name) => flags[name] !== undefined)) {
    complain(`note: --${flag} is not needed, since no browser or server is started.`);
  }
  return { paths: positionals, options };
}
