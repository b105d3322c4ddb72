import type { BoneMap } from "marrow-motion";

import type { Character, Setup, TargetOutcome } from "../model.js";
import type { Shown } from "../session.js";
import { CROWD_SIZE } from "../stage/crowd-scene.js";
import { rounded } from "../ui/dom.js";
import { bytesOf, call, literal, loaded, type Screen } from "./text.js";

export function motionLines({ motion, corrections: { positionRule } }: Setup): string[] {
  const options = literal({ positionRule, repair: motion.repair || undefined });
  const isBuiltIn = motion.kind === "built-in";
  return [
    ...(isBuiltIn ? [] : [`const bytes = ${bytesOf(motion)};`]),
    `const { clips } = await ${call("open", isBuiltIn ? "sampleWalkBvh()" : "bytes", options)};`,
    `const clip = clips[${motion.animation ?? 0}];`,
  ];
}

function characterLines(character: Character): string[] {
  if (character.kind === "mannequin") return ["const character = characterToThree(mannequin());"];
  if (character.kind === "rig")
    return [
      `const rig = ${bytesOf(character)};`,
      "const character = characterToThree(readRigArchive(rig));",
    ];
  if (character.kind === "gltf") return [`const { scene: character } = ${loaded(character)};`];
  return [
    `const character = ${loaded(character)};`,
    "character.scale.setScalar(0.01); // from centimetres",
  ];
}

/** Bones by the names that three.js's loaders give them. */
function namedBones(boneMap: BoneMap, names: string[]): BoneMap | undefined {
  const nameOf = (bone: number): string => names[bone].replace(/\s/g, "_").replace(/[[\].:/]/g, "");
  const roles = Object.entries(boneMap).map(([role, bone]) => [
    role,
    typeof bone === "number" ? nameOf(bone) : bone,
  ]);
  return roles.length > 0 ? (Object.fromEntries(roles) as BoneMap) : undefined;
}

function viewLines({ view, framing, loops, speed }: Screen): string[] {
  if (view === "crowd") {
    return [
      `const crowd = new Crowd(character, ${CROWD_SIZE});`,
      "crowd.members.forEach((member, i) => {",
      `  member.play(motion, { time: i * 0.37, rootMotion: "travel" });`,
      "  crowd.setMatrixAt(i, new Matrix4().setPosition(i % 25, 0, i / 25));",
      "});",
      "crowd.update(1 / 60); // each frame; add crowd.object to your scene",
    ];
  }
  const playing = [
    "const player = new Player(character);",
    `${call("player.play", "motion", literal({ loop: loops ? undefined : "once", speed: speed === 1 ? undefined : speed }))};`,
    "player.update(1 / 60); // each frame; add character to your scene",
  ];
  if (view === "scene") return playing;
  return [
    `const framing = ${literal(framing)};`,
    "const camera = fitCameraToClip(character, motion, framing);",
    "const body = trackCharacter(character);",
    "const renderer = new Renderer(body.character);",
    "",
    ...playing,
    "character.updateMatrixWorld();",
    "renderer.pose(body.bones());",
    'const mask = renderer.draw(camera, "mask");',
  ];
}

/** The clip and its options, with the user's corrections, as expressions. */
export function corrected({ corrections }: Setup, more: object): { clip: string; options: string } {
  const { restFrame } = corrections;
  const given = { ...more, ...corrections, restFrame: undefined, positionRule: undefined };
  return {
    clip: restFrame === undefined ? "clip" : `withRestFrame(clip, ${restFrame})`,
    options: literal(given) || "{}",
  };
}

/** The stage turns a character to face +Z, and stands it on the floor. */
function standingLines({ kind }: Character, { toWorld }: TargetOutcome): string[] {
  const numbers = toWorld.map((value) => rounded(value, 3));
  if (kind !== "gltf" || numbers.every((value, i) => value === (i % 5 === 0 ? 1 : 0))) return [];
  return [
    `const standing = [${numbers.join(", ")}];`,
    "character.applyMatrix4(new Matrix4().fromArray(standing));",
  ];
}

export function clipLines({ setup, outcome: { result, target } }: Shown, screen: Screen): string[] {
  if (!result || !target) {
    const { clip, options } = corrected(setup, {});
    return [
      ...motionLines(setup),
      `const { toWorld } = ${call("analyseClip", clip, options)};`,
      "const positions = jointPositions(clip); // frames × joints × 3",
    ];
  }
  const characterBoneMap = namedBones(setup.characterBoneMap, target.boneNames);
  const { clip, options } = corrected(setup, { cleanup: setup.cleanup, characterBoneMap });
  return [
    ...motionLines(setup),
    ...characterLines(setup.character),
    ...standingLines(setup.character, target),
    `const options = ${options};`,
    `const motion = retargetToThree(${clip}, character, options);`,
    "",
    ...viewLines(screen),
  ];
}
