// `npm run demo [-- FILE.bvh]`: the main job from end to end. Not part of the package.
import { join, resolve } from "node:path";

import * as marrow from "../core/index.js";
import { namingFile, readInput, writeOutput } from "../node/files.js";
import * as tools from "../tools/index.js";
import { describeCleanup } from "./report.js";
import { complain, counted, say, warn } from "./terminal.js";

const FOLDER = join("out", "demo");
const MAX_SAVED_FRAMES = 24;

function timed<T>(work: () => T): [T, string] {
  const start = performance.now();
  return [work(), `${(performance.now() - start).toFixed(1)} ms`];
}

/** Skins every frame, and keeps a few that are evenly spread. */
function skinTake(rig: marrow.Rig, take: marrow.Take): Record<string, marrow.NdArrayInput> {
  const step = Math.ceil(take.frames / MAX_SAVED_FRAMES);
  const saved = new Int32Array(Math.ceil(take.frames / step)).map((_, i) => i * step);
  const vertices = new Float32Array(rig.vertexCount * 3);
  const kept = new Float32Array(saved.length * vertices.length);
  for (let frame = 0; frame < take.frames; frame++) {
    rig.skin(rig.pose(take, frame), vertices);
    if (frame % step === 0) kept.set(vertices, (frame / step) * vertices.length);
  }
  return {
    frames: { data: saved },
    vertices: { data: kept, shape: [saved.length, rig.vertexCount, 3] },
  };
}

async function demo(given: string | undefined): Promise<void> {
  await tools.init();
  const files = new Map<string, Uint8Array | string>();
  const name = given ?? "the sample walk";
  // npm runs scripts in the package's folder, and notes where the user was.
  const bvh = given
    ? readInput(resolve(process.env.INIT_CWD ?? ".", given))
    : tools.sampleWalkBvh();
  if (!given) files.set("sample-walk.bvh", bvh);

  const [{ take, report }, converting] = timed(() =>
    namingFile(name, () => {
      const clip = marrow.readBvh(bvh);
      const result = marrow.clipToTake(clip);
      warn(name, [...clip.warnings, ...result.warnings]);
      return result;
    }),
  );
  say(`Converted ${name}: ${counted(take.frames, "frame")} at ${take.fps} fps (${converting})`);
  for (const phrase of describeCleanup(report)) say(`  ${phrase}`);

  const body = tools.mannequin();
  const rig = new marrow.Rig(body);
  const [skinned, skinning] = timed(() => skinTake(rig, take));
  say(
    `Skinned the mannequin's ${rig.vertexCount.toLocaleString("en")} vertices in every frame (${skinning})`,
  );

  const [camera, fitting] = timed(() => marrow.fitCamera(rig, take, { azimuthDeg: 60 }));
  const place = Object.values(camera.position).map((metres: number) => metres.toFixed(2));
  say(`Fitted a ${camera.gvhmrFMm} mm camera at (${place.join(", ")}) m (${fitting})`);
  rig.dispose();

  const faces = body.mesh.faces ?? new Uint32Array();
  files.set("take.npz", marrow.writeTake(take));
  files.set("mannequin-rig.npz", tools.writeRigArchive(body, { model: "mannequin" }));
  files.set(
    "vertices.npz",
    marrow.writeNpz({ ...skinned, faces: { data: faces, shape: [faces.length / 3, 3] } }),
  );
  files.set("camera.json", `${JSON.stringify(marrow.cameraToRecord(camera), null, 2)}\n`);
  for (const [file, content] of files) writeOutput(join(FOLDER, file), content);
  say(`Wrote ${[...files.keys()].join(", ")} to ${FOLDER}`);
}

demo(process.argv[2]).catch((error: unknown) => {
  if (!(error instanceof marrow.MarrowError)) throw error;
  complain(`demo: ${error.message}`);
  process.exitCode = 1;
});
