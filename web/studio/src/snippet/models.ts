// Body models and flies, each of which is read from several files.
import { baseName } from "../model.js";
import type { Shown } from "../session.js";
import { corrected, motionLines } from "./clips.js";
import { bytesOf, literal, type Screen } from "./text.js";

function fileLines(paths: string[]): string[] {
  return [
    "const files = {};",
    "for (const name of [",
    ...paths.map((path) => `  ${literal(baseName(path))},`),
    "]) files[name] = await (await fetch(encodeURIComponent(name))).arrayBuffer();",
  ];
}

export function keypointLines({ setup, model }: Shown): string[] {
  const reading = [
    `const bytes = ${bytesOf(setup.motion)};`,
    "const recording = readRecording(bytes);",
  ];
  if (model?.kind !== "fly") return reading;
  return [
    ...fileLines(model.paths),
    ...reading,
    "const pack = readFlyPack(files);",
    "const fit = fitFly(pack, recording);",
    "",
    "const mesh = new FlyMesh(new FlyOverlay(pack));",
    "mesh.setFrame(fit, 0); // each frame; add mesh to your scene",
  ];
}

function bindingLines({ setup, outcome }: Shown): string[] {
  if (!outcome.result?.after.feet) {
    return [...motionLines(setup), "const motion = body.bind(clip);"];
  }
  const { clip, options } = corrected(setup, { cleanup: setup.cleanup });
  const boneMap = literal(setup.characterBoneMap);
  const target = boneMap ? `{ ...body.target(), boneMap: ${boneMap} }` : "body.target()";
  return [
    ...motionLines(setup),
    `const options = ${options};`,
    `const motion = body.bind(retarget(${clip}, ${target}, options));`,
  ];
}

export function bodyLines(shown: Shown, paths: string[], { view, framing }: Screen): string[] {
  const camera = [
    `const framing = ${literal(framing)};`,
    "function* frames() {",
    "  for (let f = 0; f < motion.frameCount; f++) yield body.pose(motion, f);",
    "}",
    "const camera = fitCameraToFrames(frames(), framing);",
    "const positions = mesh.geometry.attributes.position.array;",
    'const mask = new Renderer({ positions, faces: body.faces }).draw(camera, "mask");',
  ];
  return [
    ...fileLines(paths),
    "const body = bodyFromFiles(files);",
    ...bindingLines(shown),
    "",
    "const mesh = new BodyMesh(body, motion);",
    "mesh.update(1 / 60); // each frame; add mesh to your scene",
    ...(view === "camera" ? camera : []),
  ];
}
