// glTF, VRM and FBX. Every character becomes a GLB, so that the rest of the page knows one kind.
import type { Character as PlainCharacter } from "marrow-motion";
import { type GltfCharacter, readCharacter, writeCharacter } from "marrow-motion/gltf";
import { characterToThree, clipFromThree, init } from "marrow-motion/three";
import type { AnimationClip, Object3D } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

import { loadGlb } from "../load-gltf.js";
import type { Character, Motion } from "../model.js";
import { bytesOf, companion } from "./files.js";
import { latest } from "./latest.js";

const lastFile = latest<GltfCharacter>();
const lastScene = latest<GLTF>();

async function exported(root: Object3D, animations: AnimationClip[]): Promise<GltfCharacter> {
  const { GLTFExporter } = await import("three/addons/exporters/GLTFExporter.js");
  const exporter = new GLTFExporter().register((writer) => ({
    afterParse() {
      // The exporter names a skin's first joint as its root, which it need not be.
      const { skins = [] } = (writer as unknown as { json: { skins?: { skeleton?: number }[] } })
        .json;
      for (const skin of skins) delete skin.skeleton;
    },
  }));
  const glb = await exporter.parseAsync(root, { binary: true, trs: true, animations });
  return readCharacter(glb as ArrayBuffer);
}

export function gltfOf({ id, kind, files }: Character | Motion): Promise<GltfCharacter> {
  return lastFile([id], async () => {
    if (kind === "fbx") {
      const root = await (await import("./fbx.js")).readFbx(files);
      return exported(root, root.animations);
    }
    const readFile = (path: string): Promise<Uint8Array> => {
      const file = companion(files, path);
      if (!file) throw new Error("open the two together, or open their folder.");
      return bytesOf(file);
    };
    return readCharacter(await bytesOf(files[0]), { readFile });
  });
}

/** A plain character as a glTF, whose bones keep their names. */
export function gltfFromPlain(character: PlainCharacter): Promise<GltfCharacter> {
  const root = characterToThree({
    ...character,
    boneNames: character.boneNames.map((_, i) => String(i)),
  });
  for (const bone of root.getObjectsByProperty("isBone", true))
    bone.name = character.boneNames[Number(bone.name)];
  return exported(root, []);
}

function sceneOfFile(file: Character | Motion): Promise<GLTF> {
  return lastScene([file.id], async () => loadGlb(writeCharacter(await gltfOf(file), []), false));
}

export async function survey(
  file: Character,
): Promise<{ hasBody: boolean; animations: { title: string; seconds: number }[] }> {
  const { parser, animations } = await sceneOfFile(file);
  const { meshes = [], skins = [] } = parser.json as { meshes?: unknown[]; skins?: unknown[] };
  return {
    // A robot's parts may hang from its nodes with no skin.
    hasBody: meshes.length > (skins.length > 0 ? 0 : 1),
    animations: animations.map(({ name, duration }) => ({ title: name, seconds: duration })),
  };
}

export async function animationOf(
  file: Motion,
  index: number,
): Promise<ReturnType<typeof clipFromThree>> {
  const [{ scene, animations }] = await Promise.all([sceneOfFile(file), init()]);
  return clipFromThree(animations[index], scene, { worldAxes: true });
}
