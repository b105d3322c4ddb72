import { CLEANUPS } from "marrow-motion";
import { type ConvertOptions, OLD_CLIPS } from "marrow-motion/node";

import { READING_FLAGS, READING_HELP, readingOptions } from "./reading.js";
import { SOURCE_FLAGS, SOURCE_HELP, sourceOptions, spanOf } from "./source-flags.js";
import {
  FORCE_FLAG,
  FORCE_HELP,
  numberFlag,
  oneOf,
  type parseFlags,
  UsageError,
} from "./terminal.js";

export const help = `marrow convert IN OUT [options]
marrow convert IN... --out FILE [options]
marrow convert IN... --out-dir DIR --to FORMAT [options]

Converts motions and characters, or the folders that hold motions: BVH, glTF, GLB, VRM, VRMA, FBX,
CozyClay's takes and rig archives, Kimodo's npz, SMPL parameters, and 3D keypoints in npy, npz, JSON,
CSV or TRC. The format follows OUT's extension:

  .glb    the character with the clips added, or else the clips' own skeleton
  .fbx    the same, for Unity, Unreal, Blender or Maya
  .vrm    a VRM character with the clips added
  .vrma   a VRM animation, fitted to the character if one is given
  .bvh    the clip on the character's bones, or else as itself
  .npz    a CozyClay take; or, from a file with a mesh and no --clip, its rig archive

  --to amass                   write the .npz as AMASS's SMPL-X parameters
  --body DIR                   with that, an SMPL-X model to fit the motion to
  --character FILE             a glTF, GLB, VRM, FBX or rig archive to retarget onto
  --character-bone-map FILE    as --bone-map, for the character
  --cleanup LEVEL              body (the default) keeps every contact; feet only the feet's;
                               video also filters, for motion estimated from video; or none
  --start S, --end S           convert only this part, in seconds
  --z-up                       write an FBX with +Z up
  --report FILE                a line of JSON for each input: what was found, and the worst frames
  --force                      ${FORCE_HELP}
${READING_HELP}

Edits:

  --rate FPS                   resample. The speed stays; --fps changes it, and not the frames
  --mirror                     swap left and right
  --loop                       keep the best cycle, and close it
  --in-place                   take the travel out, and report its speed
  --root-motion                put travel and turn on the root bone, adding one if needed
  --tolerance MM               drop keys while no joint, nor a point 10 cm from it, moves further
  --compress                   also quantise and encode them with meshopt; 1 mm by default

A set puts many clips in one .glb, .vrm or .fbx:

  --out FILE                   the set's file
  --set FILE.json              inputs with their own names, trims and edits
  --name NAME                  rename; once for each clip, in order
  --old-clips WHAT             the character's own: keep (the default), replace by name, or drop
  --no-mesh                    write the character's bones alone

A batch gives each input an output of its name:

  --out-dir DIR, --to FORMAT   where, and as what
  --recursive                  also take the subfolders of a folder
  --skip-done                  leave an output that is newer than its input and the character
  --shard I/N                  take every Nth input, starting at the Ith; I counts from 1
  --workers N                  threads; by default one for each core

These override what is detected in the motion:

${SOURCE_HELP}`;

const TEXT = { type: "string" } as const;
const SWITCH = { type: "boolean" } as const;

export const FLAGS = {
  ...READING_FLAGS,
  ...SOURCE_FLAGS,
  ...FORCE_FLAG,
  character: TEXT,
  body: TEXT,
  "character-bone-map": TEXT,
  cleanup: TEXT,
  start: TEXT,
  end: TEXT,
  "z-up": SWITCH,
  report: TEXT,
  ...{ rate: TEXT, mirror: SWITCH, loop: SWITCH, "in-place": SWITCH, "root-motion": SWITCH },
  ...{ tolerance: TEXT, compress: SWITCH },
  ...{ out: TEXT, set: TEXT, "old-clips": TEXT, "no-mesh": SWITCH },
  name: { type: "string", multiple: true },
  ...{ recursive: SWITCH, "skip-done": SWITCH, shard: TEXT, workers: TEXT },
  "out-dir": TEXT,
  to: TEXT,
} as const;

export type Flags = ReturnType<typeof parseFlags<typeof FLAGS>>["values"];

export function positiveFlag(flag: string, value: string | undefined): number | undefined {
  const number = numberFlag(flag, value);
  if (number === undefined || number > 0) return number;
  throw new UsageError(`--${flag} must be above zero.`);
}

export function convertOptions(flags: Flags): ConvertOptions {
  return {
    ...readingOptions(flags),
    ...sourceOptions(flags),
    ...spanOf(flags),
    character: flags.character,
    body: flags.body,
    characterBoneMap: flags["character-bone-map"],
    clip: flags.clip,
    cleanup: oneOf("cleanup", flags.cleanup, CLEANUPS),
    zUp: flags["z-up"],
    report: flags.report,
    force: flags.force,
    rate: positiveFlag("rate", flags.rate),
    mirror: flags.mirror,
    loop: flags.loop,
    inPlace: flags["in-place"],
    rootMotion: flags["root-motion"],
    tolerance: positiveFlag("tolerance", flags.tolerance),
    compress: flags.compress,
    names: flags.name,
    oldClips: oneOf("old-clips", flags["old-clips"], OLD_CLIPS),
    mesh: flags["no-mesh"] ? false : undefined,
  };
}
