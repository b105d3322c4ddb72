import type { Camera, FramingOptions, Retargeted, RetargetTarget } from "marrow-motion";
import { type BodyModel, type BodyMotion, bodyFromFiles, init } from "marrow-motion/body";
import { fitCameraToFrames } from "marrow-motion/tools";

import { baseName, type FileBytes, type NamedFile, type Report } from "../model.js";
import { bytesOf, companion } from "./files.js";
import type { Source } from "./motions.js";

const SIDE_FILES = ["beta.npy", "mean_hands.npy", "relaxed_hands_rest_pose.npy"];
const FRAMES_A_REPORT = 256;

/** A body model, as a target for `retarget`. */
export interface Body extends RetargetTarget {
  files: FileBytes;
  /** The motion as it is, if it was made for this family of bodies. */
  bindOwn(source: Source): BodyMotion | undefined;
  bind(result: Retargeted): BodyMotion;
  fit(report: Report, motion: BodyMotion, framing: FramingOptions): Camera;
}

function* posedFrames(
  report: Report,
  model: BodyModel,
  motion: BodyMotion,
): Iterable<Float32Array> {
  const vertices = new Float32Array(model.vertexCount * 3);
  for (let frame = 0; frame < motion.frameCount; frame++) {
    if (frame % FRAMES_A_REPORT === 0) report("Fitting the camera", frame / motion.frameCount);
    yield model.pose(motion, frame, vertices);
  }
}

export async function readBody(given: NamedFile[]): Promise<Body> {
  const [main] = given;
  // Only those beside it: another body's folder may have come in the same drop.
  const folderOf = ({ path }: NamedFile): string => path.replace(/[^/]*$/, "");
  const beside = given.filter((file) => folderOf(file) === folderOf(main));
  const files: FileBytes = { [baseName(main.path)]: await bytesOf(main) };
  for (const name of SIDE_FILES) {
    const file = companion(beside, name);
    if (file) files[name] = await bytesOf(file);
  }
  await init();
  const model = bodyFromFiles(files);
  const kin = model.family === "soma" ? "soma" : "smpl";
  return {
    ...model.target(),
    files,
    bindOwn: ({ clip, isCorrected }) =>
      !isCorrected && clip.body?.skeleton?.startsWith(kin) ? model.bind(clip) : undefined,
    bind: (result) => model.bind(result),
    fit: (report, motion, framing) =>
      fitCameraToFrames(posedFrames(report, model, motion), framing),
  };
}
