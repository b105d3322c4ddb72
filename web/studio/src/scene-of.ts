import { characterToThree } from "marrow-motion/three";
import { Group, Matrix4, type Object3D } from "three";

import { type NodeModel, nodeName } from "./model.js";

/** A model in three.js, in its bones' own units. */
export async function sceneOf(model: NodeModel, textures: boolean): Promise<Object3D> {
  if ("glb" in model) {
    const { loadGlb, numberedScene } = await import("./load-gltf.js");
    return numberedScene(await loadGlb(model.glb, textures));
  }
  const boneNames = model.plain.boneNames.map((_, bone) => nodeName(bone));
  const root = characterToThree({ ...model.plain, boneNames });
  root.scale.setScalar(1);
  return root;
}

/** A parent for `root` that puts it on the stage. */
export function standing(root: Object3D, toWorld: ArrayLike<number>): Group {
  const holder = new Group().add(root);
  holder.applyMatrix4(new Matrix4().fromArray(toWorld));
  return holder;
}
