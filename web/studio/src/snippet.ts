import type { BoneMap, FramingOptions } from "marrow-motion";

import { baseName, type Character, type Motion } from "./model.js";
import type { Shown } from "./session.js";
import { CROWD_SIZE } from "./stage/crowd-scene.js";
import type { View } from "./stage/viewport.js";

export interface Screen {
  view: View;
  framing: FramingOptions;
  loops: boolean;
  speed: number;
}

/** Where each name that a snippet may use comes from. */
const EXPORTS: Record<string, string[]> = {
  "marrow-motion": ["analyseClip", "jointPositions"],
  "marrow-motion/three": [
    "characterToThree",
    "clipFromThree",
    "Crowd",
    "fitCameraToClip",
    "init",
    "Player",
    "retargetToThree",
    "trackCharacter",
  ],
  "marrow-motion/tools": [
    "init as initTools",
    "mannequin",
    "readMotion",
    "readRigArchive",
    "sampleWalkBvh",
    "withRestFrame",
  ],
  "marrow-motion/render": ["init as initRender", "Renderer"],
  three: ["Matrix4"],
  "three/addons/loaders/FBXLoader.js": ["FBXLoader"],
  "three/addons/loaders/GLTFLoader.js": ["GLTFLoader"],
};

/** A value as JavaScript. Strings go through JSON, so a name cannot end its quotes. */
function literal(value: unknown, ...spread: string[]): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  const parts = [...spread, ...fields.map(([key, field]) => `${key}: ${literal(field)}`)];
  return parts.length > 0 ? `{ ${parts.join(", ")} }` : "";
}

const call = (name: string, ...args: string[]): string =>
  `${name}(${args.filter(Boolean).join(", ")})`;
const urlOf = ({ files }: Motion | Character): string =>
  literal(encodeURIComponent(baseName(files[0].path)));
const bytesOf = (asset: Motion | Character): string =>
  `await (await fetch(${urlOf(asset)})).arrayBuffer()`;
const loaded = (asset: Motion | Character): string =>
  `await new ${asset.kind === "fbx" ? "FBX" : "GLTF"}Loader().loadAsync(${urlOf(asset)})`;

function motionLines({ motion, corrections: { positionRule } }: Shown["setup"]): string[] {
  if (motion.animation !== undefined) {
    const root = motion.kind === "fbx" ? "file" : "file.scene";
    return [
      `const file = ${loaded(motion)};`,
      `const clip = clipFromThree(file.animations[${motion.animation}], ${root}, { worldAxes: true });`,
    ];
  }
  const options = literal({ positionRule, repair: motion.repair || undefined });
  if (motion.kind === "built-in")
    return [`const { clip, hints } = ${call("readMotion", "sampleWalkBvh()", options)};`];
  return [
    `const bytes = ${bytesOf(motion)};`,
    `const { clip, hints } = ${call("readMotion", "bytes", options)};`,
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

function bodyLines({ setup, outcome }: Shown, screen: Screen): string[] {
  const { restFrame } = setup.corrections;
  const given = { ...setup.corrections, restFrame: undefined, positionRule: undefined };
  const hints = setup.motion.animation === undefined ? ["...hints"] : [];
  const clip = restFrame === undefined ? "clip" : `withRestFrame(clip, ${restFrame})`;
  if (!outcome.result || !outcome.target) {
    return [
      ...motionLines(setup),
      `const { toWorld } = ${call("analyseClip", clip, literal(given, ...hints))};`,
      "const positions = jointPositions(clip); // frames × joints × 3",
    ];
  }
  const characterBoneMap = namedBones(setup.characterBoneMap, outcome.target.boneNames);
  return [
    ...motionLines(setup),
    ...characterLines(setup.character),
    `const options = ${literal({ cleanup: setup.cleanup, ...given, characterBoneMap }, ...hints)};`,
    `const motion = retargetToThree(${clip}, character, options);`,
    "",
    ...viewLines(screen),
  ];
}

/** A module that does what is on the screen, given the same files beside it. */
export function snippet(shown: Shown, screen: Screen): string {
  const starts = ["init()", "initTools()", ...(screen.view === "camera" ? ["initRender()"] : [])];
  const body = [`await Promise.all([${starts.join(", ")}]);`, ...bodyLines(shown, screen)].join(
    "\n",
  );
  const imports = Object.entries(EXPORTS).flatMap(([entry, names]) => {
    const used = names.filter((name) => body.includes(`${name.split(" ").at(-1)}(`));
    return used.length > 0 ? [`import { ${used.join(", ")} } from "${entry}";\n`] : [];
  });
  return `${imports.join("")}\n${body}\n`;
}
