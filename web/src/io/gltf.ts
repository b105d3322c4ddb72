import { readAnimations } from "../gltf/read-animations.js";
import { characterOf } from "../gltf/read-character.js";
import { readContainer } from "../gltf/read-container.js";
import { readingGltf } from "../gltf/malformed.js";
import { readScene } from "../gltf/scene.js";
import type { CharacterFileOptions, Opened } from "./types.js";

export function openGltf(
  bytes: Uint8Array,
  { readFile, boneMap }: CharacterFileOptions,
  withClips: boolean,
  name: string | undefined,
): Promise<Opened> {
  return readingGltf(async () => {
    const scene = await readScene(await readContainer(bytes, readFile), boneMap);
    const character = await characterOf(scene);
    const { clips, warnings } = withClips
      ? await readAnimations(scene, character, name)
      : { clips: [], warnings: [] };
    const format = scene.vrmVersion ? "vrm" : scene.vrma ? "vrma" : "gltf";
    return { format, clips, character, warnings: [...character.warnings, ...warnings] };
  });
}
