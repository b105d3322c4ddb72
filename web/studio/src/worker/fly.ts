import { fitFly, type FlyPack, init, readFlyPack, readRecording } from "marrow-motion/ik";

import {
  baseName,
  type Character,
  type FileBytes,
  type Motion,
  type Outcome,
  type Report,
  type Setup,
} from "../model.js";
import { bytesOf } from "./files.js";
import { latest } from "./latest.js";

const PLAYBACK_FPS = 30;

const lastPack = latest<{ pack: FlyPack; files: FileBytes }>();

/** The pack whose manifest is the character's own file. */
export function packOf({
  id,
  files: [manifest, ...others],
}: Character): Promise<{ pack: FlyPack; files: FileBytes }> {
  return lastPack([id], async () => {
    const folder = manifest.path.replace(/[^/]*$/, "");
    const text = await manifest.blob.text();
    // What the manifest names, and the skeletons and bindings, which lie outside its folder.
    const belongs = (path: string): boolean =>
      baseName(path) !== "model.toml" &&
      (path.endsWith(".toml") || (path.startsWith(folder) && text.includes(baseName(path))));
    const files: FileBytes = {};
    for (const file of [manifest, ...others.filter(({ path }) => belongs(path))])
      files[file.path] = await bytesOf(file);
    await init();
    return { pack: readFlyPack(files), files };
  });
}

export async function recordingOf({ files }: Motion): Promise<ReturnType<typeof readRecording>> {
  return readRecording(await bytesOf(files[0]));
}

/** A recording, fitted if the character is a fly. */
export async function keypointOutcome(
  report: Report,
  { clip: { motion }, character }: Setup,
): Promise<Outcome> {
  const recording = await recordingOf(motion);
  const { frameCount, fps } = recording;
  const onProgress = (done: number): void =>
    report(`Fitting frame ${done} of ${frameCount}`, 0.4 + (0.55 * done) / frameCount);
  const fit =
    character.kind === "fly"
      ? fitFly((await packOf(character)).pack, recording, { onProgress })
      : undefined;
  const warnings = [...recording.warnings, ...(fit?.warnings ?? [])].map(({ message }) => message);
  return {
    frameCount,
    frameTime: 1 / (fps ?? PLAYBACK_FPS),
    played: [0, frameCount],
    keypoints: { points: new Float32Array(recording.points), fit, fps },
    warnings: [
      ...(fps ? [] : [`The recording states no frame rate, so it plays at ${PLAYBACK_FPS} fps.`]),
      ...warnings,
    ],
    ...(!fit &&
      character.kind !== "none" && {
        obstacle: "Keypoints are fitted to a fly. Open a fly pack's folder.",
      }),
  };
}
