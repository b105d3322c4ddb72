import type { Character } from "../core/model.js";
import { readingGltf } from "../gltf/malformed.js";
import { readContainer } from "../gltf/read-container.js";
import { readWholeScene } from "../gltf/whole-scene.js";
import { init, tools } from "../tools/native.js";
import type { Entry } from "./edit-clips.js";
import { saveGlb } from "./save-gltf.js";
import type { Saved, SaveOptions } from "./types.js";

/** An FBX is made from the GLB of the same contents, so that the two always play alike. */
export async function saveFbx(
  character: Character | undefined,
  entries: Entry[],
  options: SaveOptions,
): Promise<Saved> {
  const [glb] = await Promise.all([saveGlb(character, entries, options), init()]);
  const { warnings, ...scene } = await readingGltf(async () =>
    readWholeScene(await readContainer(glb.bytes)),
  );
  return {
    bytes: tools.api.writeFbx({ ...scene, zUp: options.zUp === true }),
    clips: glb.clips,
    warnings: [...glb.warnings, ...warnings],
  };
}
