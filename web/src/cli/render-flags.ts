import { existsSync } from "node:fs";

import { CLEANUPS, MarrowError, parseBox, parsePlacement, parseSceneBox } from "marrow-motion";
import { RENDER_EXTRAS, type RenderExtra, type SceneOptions } from "marrow-motion/node";

import { READING_FLAGS, READING_HELP, readingOptions } from "./reading.js";
import { SOURCE_FLAGS, SOURCE_HELP, sourceOptions } from "./source-flags.js";
import { complain, numberFlag, oneOf, parseFlags, UsageError, shardOf } from "./terminal.js";

export const help = `marrow render --out DIR [--rig FILE] [options] MOTION...
marrow render --out DIR --scene FILE.json [--count N] [--seed N] [options]

Draws each motion through a known camera into DIR/NAME/: plate.png, mask/ and, for each variant,
video.mp4, camera.json, joints.json and meta.json. A MOTION may be a folder of them.

  --scene FILE.json            characters, motions and these options, each of which may be a
                               range or a list to draw from; samples go to DIR/FILE-SEED/000000/
  --count N, --seed N          how many samples to draw (default 1), and by which seed (default 0)

  --rig FILE                   a rig archive, FBX, glTF, GLB or VRM (default: the mannequin)
  --rig-bone-map FILE.json     as --bone-map, for the rig
  --body DIR                   a body model in place of a rig
  --hide LIST                  meshes to leave out, by name; * stands for any letters
  --variants LIST              of shaded (default), skin, textured, hue+N and hue-N
  --extras LIST                all, or some of these:
                               ${RENDER_EXTRAS.join(", ")}
  --no-video                   masks and numbers only, which needs no ffmpeg
  --keep-frames                also write VARIANT/frames/ as PNG
  --crf N                      H.264's quality, from 0 (lossless) to 51 (default 12)
  --export-vertices            write vertices.f32 and vertices.json
  --export-smpl                write smpl.npz: the body's parameters in the camera's space
  --width N, --height N        (default 832 and 480)
  --fps RATE                   (default 24)
  --frames N                   draw at most so many
  --phase SHARE                where those lie in the motion, from 0 (default) to 1

  --background COLOUR|FILE     #rrggbb or an image; there is then no floor without --ground
  --ground COLOUR|on|off       the floor that is drawn (default on)
  --light JSON|none            {"azimuthDeg":56,"elevationDeg":51,"colour":"#fff8e8",
                               "intensity":1,"ambient":1}; with none, colours show as they are

  --f-mm N                     the lens, in whole millimetres (default 35)
  --azimuth DEG[,DEG...]       0 (default) is in front, and 90 at the character's left
  --elevation DEG[,DEG...]     above the horizon (default 5)
  --margin SHARE               of each side, kept clear (default 0.08)
  --camera FILE.json           use this camera instead of fitting one; may be repeated
  --orbit DEG                  turn the camera round the characters, by so much a second
  --follow                     move the camera along with the characters
  --camera-path FILE.json      [{"time":0,"position":[0,1,4],"target":[0,1,0]}, ...]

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
  ...{ scene: TEXT, count: TEXT, seed: TEXT, hide: TEXT, "export-smpl": SWITCH, frames: TEXT },
  ...{ phase: TEXT, background: TEXT, ground: TEXT, light: TEXT, orbit: TEXT, follow: SWITCH },
  "camera-path": TEXT,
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

function lightOf(text: string | undefined): SceneOptions["light"] {
  try {
    return text === undefined || text === "none" ? text : (JSON.parse(text) as object);
  } catch {
    throw new UsageError(`--light must be none, or JSON such as {"azimuthDeg":90}, not "${text}".`);
  }
}

function optionsFrom(flags: Flags, out: string): SceneOptions {
  const number = (
    flag:
      | "crf"
      | "width"
      | "height"
      | "fps"
      | "f-mm"
      | "margin"
      | "workers"
      | "count"
      | "seed"
      | "frames"
      | "phase"
      | "orbit",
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
    hide: items(flags.hide),
    video: flags["no-video"] ? false : undefined,
    exportSmpl: flags["export-smpl"],
    count: number("count"),
    seed: number("seed"),
    frames: number("frames"),
    phase: number("phase"),
    background: flags.background,
    floor: flags.ground === "on" || flags.ground === "off" ? flags.ground === "on" : flags.ground,
    light: lightOf(flags.light),
    orbit: number("orbit"),
    follow: flags.follow,
    cameraPath: flags["camera-path"],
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

export function readRenderFlags(args: string[]): {
  paths: string[];
  scene: string | undefined;
  options: SceneOptions;
} {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  if (!flags.out) throw new UsageError("--out is required.");
  const { scene } = flags;
  if (scene !== undefined && positionals.length > 0)
    throw new UsageError("a scene names its own motions. Give --scene or motions, not both.");
  if (scene === undefined && (flags.count ?? flags.seed) !== undefined)
    throw new UsageError("--count and --seed are for --scene.");
  if (scene === undefined && positionals.length === 0)
    throw new UsageError("at least one motion is required.");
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
  return { paths: positionals, scene, options };
}
