import { fromRawCharacter, toRawCharacter } from "../core/checked.js";
import * as check from "../core/checks.js";
import type { Character } from "../core/model.js";
import { known } from "../core/options.js";
import type { BoneMap } from "../core/roles.js";
import { markedArchive } from "../core/signature.js";
import { tools } from "./native.js";

/** Reads CozyClay's rig archive. The format has no normals, so smooth ones are made. */
export function readRigArchive(bytes: check.Bytes): Character {
  return fromRawCharacter(tools.api.readRigArchive(check.bytes(bytes, "bytes")));
}

/** CozyClay's files count an FBX's vertices as three.js's loader leaves them. Other characters pass unchanged. */
export function asCozyClayLoads(character: Character, splitsCorners = true): Character {
  const { savedPose, boneMap, boneNames } = check.object(character, "character");
  if (savedPose === undefined) return character;
  const loaded = fromRawCharacter(
    tools.api.asCozyClayLoads(toRawCharacter(character), splitsCorners),
  );
  const byName = Object.entries(boneMap ?? {}).map(([role, bone]) => [
    role,
    typeof bone === "number" ? (boneNames[bone] ?? bone) : bone,
  ]);
  return { ...loaded, ...(boneMap && { boneMap: Object.fromEntries(byName) as BoneMap }) };
}

/** Writes CozyClay's rig archive. `model` and `source` are notes for its metadata. */
export function writeRigArchive(
  character: Character,
  options: { model?: string; source?: string } = {},
): Uint8Array {
  const { model = "character", source = "marrow-motion" } = known(options, { model: 1, source: 1 });
  check.strings([model, source], "model and source", 2);
  const archive = tools.api.writeRigArchive(
    toRawCharacter(asCozyClayLoads(character)),
    model,
    source,
  );
  return markedArchive(archive, "rig archive");
}

/** The built-in body: 1.86 m tall, in a T-pose that faces +Z, with Mixamo's bone names. */
export function mannequin(): Character {
  return fromRawCharacter(tools.api.mannequin());
}

/** A BVH file of the mannequin walking for four seconds. */
export function sampleWalkBvh(): string {
  return tools.api.sampleWalkBvh();
}
