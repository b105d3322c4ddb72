// The real motions and characters that contacts are judged on, with roles from their manifests.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { open } from "marrow-motion/io";

import { readShared } from "./environment.mjs";
import { COZYCLAY } from "./oracle.mjs";

const PARTS = ["UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"];

function rolesNamed(hips, head, parts, name) {
  const limbs = ["left", "right"].flatMap((side) =>
    parts.split(" ").map((own, i) => [side + PARTS[i], name(side, own)]),
  );
  return { hips, head, ...Object.fromEntries(limbs) };
}

const titled = (side, own) => (side === "left" ? "Left" : "Right") + own;

export const mixamoNames = (prefix = "") =>
  rolesNamed(
    `${prefix}Hips`,
    `${prefix}Head`,
    "Arm ForeArm Hand UpLeg Leg Foot",
    (side, own) => prefix + titled(side, own),
  );

const manifest = (folder) => JSON.parse(readShared(folder, "MANIFEST.json")).files;

export const CHARACTERS = {
  "Y Bot": () => [
    readFileSync(join(COZYCLAY, "dist/models/y-bot-tpose.fbx")),
    mixamoNames("mixamorig:"),
  ],
  "michelle.glb": () => [readShared("rigs/michelle.glb"), mixamoNames("mixamorig:")],
  "hyperfy_f.vrm": () => [
    readShared("rigs/hyperfy_f.vrm"),
    manifest("rigs").find(({ file }) => file === "hyperfy_f.vrm").roles,
  ],
  "quaternius-male.glb": () => [
    readShared("characters/quaternius-male.glb"),
    rolesNamed(
      "pelvis",
      "head",
      "upperarm lowerarm hand thigh calf foot",
      (side, own) => `${own}_${side[0]}`,
    ),
  ],
  "kaykit_rogue.glb": () => [
    readShared("rigs/kaykit_rogue.glb"),
    rolesNamed(
      "hips",
      "head",
      "upperarm lowerarm wrist upperleg lowerleg foot",
      (side, own) => `${own}.${side[0]}`,
    ),
  ],
};

export async function characterCase(name) {
  const [bytes, roles] = CHARACTERS[name]();
  return { name, roles, character: (await open(bytes)).character };
}

const UNLISTED_ROLES = {
  "doubleclap.bvh": rolesNamed(
    "hip",
    "head",
    "shoulder elbow hand hip knee foot",
    (side, own) => side[0] + own,
  ),
  "sit.bvh": rolesNamed("Hips", "Head", "Shoulder Elbow Wrist Hip Knee Ankle", titled),
  "fall_loop.glb": mixamoNames("mixamorig:"),
  "jog_loop.glb": mixamoNames("mixamorig:"),
};

/** Every humanoid's. The take of Maya's HumanIK file has no curves. */
export function motionFacts() {
  const bvh = manifest("bvh").map(({ file, humanoidMap, upAxis }) => ({
    path: `bvh/${file}`,
    upAxis,
    roles: Object.fromEntries(
      Object.entries(humanoidMap).map(([role, name]) => [
        role.replace("Forearm", "LowerArm"),
        name,
      ]),
    ),
  }));
  const others = manifest("motions").map(({ file, roles = UNLISTED_ROLES[file] }) => ({
    path: `motions/${file}`,
    roles,
    upAxis: file.startsWith("azure") ? "-Y" : "+Y",
    isAirborne: file === "fall_loop.glb",
    // Before this the body is a kilometre off.
    firstFrame: file === "shadermotion.bvh" ? 7 : 0,
  }));
  return [...bvh, ...others].filter(({ path, roles }) => roles && !path.includes("maya_hik"));
}

export async function motionCase(facts) {
  return { ...facts, clip: (await open(readShared(facts.path))).clips[0] };
}
