import type { BodyModel } from "marrow-motion/body";
import type { FlyOverlay } from "marrow-motion/ik";
import {
  Box3,
  type Light,
  type Material,
  type Mesh,
  type MeshStandardMaterial,
  type Object3D,
  type Texture,
} from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import type { Model } from "../model.js";
import { sceneOf } from "../scene-of.js";

// The stage has nothing to reflect, so bare metal would be black.
const MOST_METALNESS = 0.3;

/** A character at rest, from which the stage's copies are made. */
export type CharacterModel = { dispose(): void } & (
  | { kind: "mesh" | "bones"; copy(): Object3D; restBox: Box3 }
  | { kind: "body"; body: BodyModel; paths: string[] }
  | { kind: "fly"; overlay: FlyOverlay; paths: string[] }
);

export function meshesOf(root: Object3D): Mesh[] {
  return root.getObjectsByProperty("isMesh", true) as Mesh[];
}

function disposeMaterial(material: Material): void {
  for (const value of Object.values(material) as (Texture | null)[]) {
    if (value?.isTexture) value.dispose();
  }
  material.dispose();
}

export function disposeMeshes(root: Object3D): void {
  for (const mesh of meshesOf(root)) {
    mesh.geometry.dispose();
    [mesh.material].flat().forEach(disposeMaterial);
  }
}

export async function loadCharacterModel(
  model: Model | undefined,
): Promise<CharacterModel | undefined> {
  if (!model) return undefined;
  if ("body" in model) {
    const { bodyFromFiles, init } = await import("marrow-motion/body");
    await init();
    const body = bodyFromFiles(model.body);
    return { kind: "body", body, paths: Object.keys(model.body), dispose: () => body.dispose() };
  }
  if ("fly" in model) {
    const { FlyOverlay, init, readFlyPack } = await import("marrow-motion/ik");
    await init();
    const overlay = new FlyOverlay(readFlyPack(model.fly));
    return {
      kind: "fly",
      overlay,
      paths: Object.keys(model.fly),
      dispose: () => overlay.dispose(),
    };
  }
  const root = await sceneOf(model, true).catch((cause: unknown) => {
    const message = "its mesh or a texture is damaged, and cannot be drawn. Export it again.";
    throw new Error(message, { cause });
  });
  for (const light of root.getObjectsByProperty("isLight", true) as Light[]) light.intensity = 0;
  const meshes = meshesOf(root);
  for (const material of meshes.flatMap((mesh) => mesh.material) as MeshStandardMaterial[]) {
    if (material.metalness > MOST_METALNESS) material.metalness = MOST_METALNESS;
  }
  root.updateMatrixWorld(true);
  for (const mesh of meshes) Object.assign(mesh, { castShadow: true, frustumCulled: false });
  return {
    kind: meshes.length > 0 ? "mesh" : "bones",
    copy: () => clone(root),
    restBox: new Box3().setFromObject(root),
    dispose: () => disposeMeshes(root),
  };
}
