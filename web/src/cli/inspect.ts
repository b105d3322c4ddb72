import { parseArgs } from "node:util";

import * as marrow from "../core/index.js";
import { kindOf, namingFile, readInput } from "../node/files.js";
import * as tools from "../tools/index.js";
import { READING_FLAGS, READING_HELP, readingOptions } from "./reading.js";
import { say, UsageError, warn } from "./terminal.js";

export const help = `marrow inspect FILE [options]

Checks a BVH file, take, rig archive, npz, npy or camera.json, and says what it holds.

  --json                       print one JSON object
${READING_HELP}`;

type Summary = { format: string; warnings: marrow.Warning[] } & Record<string, unknown>;

function summariseBvh(bytes: Uint8Array, options: marrow.BvhOptions): Summary {
  const clip = marrow.readBvh(bytes, options);
  return {
    format: "bvh",
    frameCount: clip.frameCount,
    frameTime: clip.frameTime,
    fps: 1 / clip.frameTime,
    seconds: clip.frameCount * clip.frameTime,
    jointCount: clip.parents.length,
    endSiteCount: clip.endSiteParents.length,
    positionRule: clip.positionRule,
    jointNames: clip.jointNames,
    parents: [...clip.parents],
    warnings: clip.warnings,
  };
}

function summariseNpz(bytes: Uint8Array): Summary {
  const members = marrow.listNpz(bytes);
  const has = (name: string): boolean => members.some((member) => member.name === name);
  const rotations = members.find((member) => member.name === "local_rot_mats");
  // Other tools use these names on other skeletons.
  if (rotations && (has("fps") || rotations.shape[1] === marrow.cskel27().parents.length)) {
    const { frames, fps, personScale, boneScale, warnings } = marrow.readTake(bytes);
    const scales = { personScale, boneScale: boneScale ? [...boneScale] : null };
    return {
      format: "take",
      frameCount: frames,
      fps,
      seconds: frames / fps,
      ...scales,
      members,
      warnings,
    };
  }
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
  return { format: "npz", members, warnings: [] };
}

function summarise(path: string, bytes: Uint8Array, options: marrow.BvhOptions): Summary {
  switch (kindOf(path, bytes)) {
    case "bvh":
      return summariseBvh(bytes, options);
    case "npz":
      return summariseNpz(bytes);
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

function print({ members = [], ...summary }: Summary): void {
  for (const [key, value] of Object.entries(summary)) {
    if (value === null || key === "parents" || key === "warnings") continue;
    say(`${key.replace(/[A-Z]/g, (c) => ` ${c.toLowerCase()}`).padEnd(16)}${show(value)}`);
  }
  for (const { name, dtype, shape, skipped } of members as marrow.NpzMemberInfo[]) {
    say(
      `  ${name.padEnd(32)}${dtype.padEnd(10)}(${shape.join(", ")})${skipped ? "  skipped" : ""}`,
    );
  }
}

export async function run(args: string[]): Promise<void> {
  const { values: flags, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { ...READING_FLAGS, json: { type: "boolean" } },
  });
  if (positionals.length !== 1) throw new UsageError("inspect needs one file.");
  const [path] = positionals;
  const options = readingOptions(flags);
  await tools.init();
  const bytes = readInput(path);
  const summary = namingFile(path, () => summarise(path, bytes, options));
  if (flags.json) {
    console.log(JSON.stringify(summary, null, 2));
  } else {
    print(summary);
    warn(path, summary.warnings);
  }
}
