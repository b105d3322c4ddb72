import * as marrow from "../core/index.js";
import type { GltfCharacter } from "../gltf/index.js";
import { readCharacterFile } from "../node/character-file.js";
import { type FileKind, kindOf, namingFile, readInput } from "../node/files.js";
import * as tools from "../tools/index.js";
import { inFileAxes, withHints } from "../tools/motion.js";
import { READING_FLAGS, READING_HELP, readingOptions } from "./reading.js";
import { SOURCE_FLAGS, SOURCE_HELP, sourceOptions } from "./source-flags.js";
import { parseFlags, say, UsageError, warn } from "./terminal.js";

export const help = `marrow inspect FILE [options]

Checks a motion (BVH, take, Kimodo or AMASS), glTF, GLB, VRM, rig archive, npz, npy or
camera.json, and says what it holds and what was detected.

  --json                       print one JSON object
${READING_HELP}

These override what is detected in a motion, and --bone-map also in a character:

${SOURCE_HELP}`;

const FLAGS = { ...READING_FLAGS, ...SOURCE_FLAGS, json: { type: "boolean" } } as const;

type Summary = { format: string; warnings: marrow.Warning[] } & Record<string, unknown>;

type Options = { reading: marrow.BvhOptions; source: marrow.SourceOptions };

/** In the form that --bone-map reads: by name, or by `indexOf` where bones share one. */
function summariseRoles(
  { humanoid, missingRoles }: marrow.HumanoidSearch,
  names: string[],
  indexOf: (bone: number) => number,
): Record<string, unknown> {
  if (!humanoid) return { humanoid: false, missingRoles, boneMap: null };
  const label = (bone: number): string | number =>
    names.indexOf(names[bone]) === names.lastIndexOf(names[bone]) ? names[bone] : indexOf(bone);
  const roles = Object.entries(humanoid.boneMap).map(([role, bone]) => [role, label(bone)]);
  return {
    humanoid: true,
    spine: humanoid.spine.map(label),
    neck: humanoid.neck.map(label),
    boneMap: Object.fromEntries(roles),
  };
}

function summariseCharacter(character: GltfCharacter): Summary {
  const { boneNames, boneNodes, vrmVersion, soleHeight = null, container } = character;
  const { meshes = [], animations = [], extensionsUsed = [] } = container.json;
  const analysis = marrow.analyseTarget(character);
  return {
    format: vrmVersion ? "vrm" : extensionsUsed.includes("VRMC_vrm_animation") ? "vrma" : "gltf",
    vrmVersion,
    meshCount: meshes.length,
    animations: animations.map(({ name }, index) => name ?? `animation ${index}`),
    extensions: extensionsUsed,
    soleHeight,
    boneCount: boneNames.length,
    boneNames,
    ...summariseRoles(analysis, boneNames, (bone) => boneNodes[bone]),
    warnings: [...character.warnings, ...analysis.warnings],
  };
}

function summariseMotion(motion: tools.Motion, options: Options): Summary {
  const { format, skeleton, clip, take, positionRule, gender, betas } = motion;
  const analysis = inFileAxes(motion, marrow.analyseClip(clip, withHints(motion, options.source)));
  const { units, metresPerUnit, upAxis, restUpAxis, facing, floorHeight, fps, restPose } = analysis;
  return {
    format,
    skeleton,
    frameCount: clip.frameCount,
    frameTime: clip.frameTime,
    fps,
    seconds: clip.frameCount / fps,
    jointCount: clip.parents.length,
    endSiteCount: clip.endSiteParents.length,
    ...{ positionRule, gender, betaCount: betas?.length },
    ...(take && {
      fps: options.source.fps ?? take.fps,
      personScale: take.personScale,
      boneScale: take.boneScale ? [...take.boneScale] : null,
    }),
    jointNames: clip.jointNames,
    parents: [...clip.parents],
    ...{ units, metresPerUnit, upAxis, restUpAxis, facing, floorHeight, restPose },
    ...summariseRoles(analysis, clip.jointNames, (joint) => joint),
    warnings: [...motion.warnings, ...analysis.warnings],
  };
}

function summariseNpz(bytes: Uint8Array, options: Options): Summary {
  const members = marrow.listNpz(bytes);
  const has = (name: string): boolean => members.some((member) => member.name === name);
  if (has("prep_bone") || has("bone_rest_local")) {
    const character = tools.readRigArchive(bytes);
    const rig = new marrow.Rig(character);
    rig.dispose();
    return {
      format: "rig archive",
      boneCount: character.boneNames.length,
      vertexCount: rig.vertexCount,
      faceCount: (character.mesh.faces?.length ?? 0) / 3,
      meshNames: character.parts.map((part) => part.name),
      boneNames: character.boneNames,
      members,
      warnings: rig.warnings,
    };
  }
  try {
    return {
      ...summariseMotion(tools.readMotion(bytes, { upAxis: options.source.upAxis }), options),
      members,
    };
  } catch (error) {
    if (!(error instanceof marrow.MarrowError) || error.code !== "unknown-motion") throw error;
    return { format: "npz", members, warnings: [] };
  }
}

function summarise(kind: Exclude<FileKind, "gltf">, bytes: Uint8Array, options: Options): Summary {
  switch (kind) {
    case "bvh":
      return summariseMotion(tools.readMotion(bytes, options.reading), options);
    case "npz":
      return summariseNpz(bytes, options);
    case "npy": {
      const { dtype, shape } = marrow.readNpy(bytes);
      return { format: "npy", dtype, shape, warnings: [] };
    }
    case "json": {
      const camera = marrow.cameraFromRecord(new TextDecoder().decode(bytes));
      const { width, height, fovDeg, position, yaw, pitch, bindingAxis } = camera;
      const place = [position.x, position.y, position.z];
      return {
        format: "camera",
        width,
        height,
        fovDeg,
        position: place,
        yaw,
        pitch,
        bindingAxis,
        warnings: [],
      };
    }
  }
}

function show(value: unknown): string {
  if (Array.isArray(value)) return value.map(show).join(", ");
  return String(typeof value === "number" ? Number(value.toPrecision(7)) : value);
}

function print({ members = [], boneMap, ...summary }: Summary): void {
  for (const [key, value] of Object.entries(summary)) {
    if (value === null || value === undefined || key === "parents" || key === "warnings") continue;
    if (Array.isArray(value) && value.length === 0) continue;
    say(`${key.replace(/[A-Z]/g, (c) => ` ${c.toLowerCase()}`).padEnd(16)}${show(value)}`);
  }
  if (boneMap) say("bone map");
  for (const [role, bone] of Object.entries(boneMap ?? {}))
    say(`  ${role.padEnd(26)}${show(bone)}`);
  for (const { name, dtype, shape, skipped } of members as marrow.NpzMemberInfo[]) {
    say(
      `  ${name.padEnd(32)}${dtype.padEnd(10)}(${shape.join(", ")})${skipped ? "  skipped" : ""}`,
    );
  }
}

export async function run(args: string[]): Promise<void> {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  if (positionals.length !== 1) throw new UsageError("inspect needs one file.");
  const [path] = positionals;
  await tools.init();
  const options = { reading: readingOptions(flags), source: sourceOptions(flags) };
  const bytes = readInput(path);
  const kind = kindOf(path, bytes);
  let summary: Summary;
  if (kind === "gltf") {
    const character = await readCharacterFile(path, bytes, options.source.boneMap);
    summary = namingFile(path, () => summariseCharacter(character));
  } else {
    summary = namingFile(path, () => summarise(kind, bytes, options));
  }
  if (flags.json) {
    console.log(JSON.stringify(summary, null, 2));
  } else {
    print(summary);
    warn(path, summary.warnings);
  }
}
