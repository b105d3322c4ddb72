import type { Shown } from "../session.js";
import { clipLines } from "./clips.js";
import { bodyLines, keypointLines } from "./models.js";
import type { Screen } from "./text.js";

/** Where each name that a snippet may use comes from. */
const EXPORTS: Record<string, string[]> = {
  "marrow-motion": ["analyseClip", "jointPositions", "retarget"],
  "marrow-motion/io": ["open"],
  "marrow-motion/three": [
    "BodyMesh",
    "characterToThree",
    "Crowd",
    "fitCameraToClip",
    "FlyMesh",
    "Player",
    "retargetToThree",
    "trackCharacter",
  ],
  "marrow-motion/tools": [
    "fitCameraToFrames",
    "mannequin",
    "readRigArchive",
    "sampleWalkBvh",
    "withRestFrame",
  ],
  "marrow-motion/render": ["Renderer"],
  "marrow-motion/body": ["bodyFromFiles"],
  "marrow-motion/ik": ["fitFly", "FlyOverlay", "readFlyPack", "readRecording"],
  three: ["Matrix4"],
  "three/addons/loaders/FBXLoader.js": ["FBXLoader"],
  "three/addons/loaders/GLTFLoader.js": ["GLTFLoader"],
};

function linesOf(shown: Shown, screen: Screen): string[] {
  const { outcome, model } = shown;
  if (outcome.keypoints) return keypointLines(shown);
  if (outcome.result && model?.kind === "body") return bodyLines(shown, model.paths, screen);
  return clipLines(shown, screen);
}

/** A module that does what is on the screen, given the same files beside it. */
export function snippet(shown: Shown, screen: Screen): string {
  const program = linesOf(shown, screen).join("\n");
  const imports: string[] = [];
  const starts: string[] = [];
  for (const [entry, names] of Object.entries(EXPORTS)) {
    const used = names.filter((name) => new RegExp(`\\b${name}\\(`).test(program));
    if (used.length === 0) continue;
    const own = entry.endsWith("/io") ? null : /^marrow-motion\/(.)(.*)/.exec(entry);
    const start = own && `init${own[1].toUpperCase()}${own[2]}`;
    if (start) starts.push(`${start}()`);
    imports.push(
      `import { ${[...(start ? [`init as ${start}`] : []), ...used].join(", ")} } from "${entry}";`,
    );
  }
  return `${imports.join("\n")}\n\n${starts.length > 0 ? `await Promise.all([${starts.join(", ")}]);\n` : ""}${program}\n`;
}
