import * as three from "marrow-motion/three";
import { mannequin } from "marrow-motion/tools";
import { Matrix4, Quaternion, Vector3 } from "three";

import { readShared } from "./environment.mjs";
import { loadBot } from "./oracle.mjs";

export const CHARACTER_FILES = [
  "cesium-man.gltf",
  "quaternius-male.glb",
  "vrm0-cryptovoxels.vrm",
  "vrm1-human-male.vrm",
];

/** Every node of a real character, with no bone table, so that roles must be detected. */
export function nodesOf(file) {
  const bytes = readShared("characters", file);
  const json = JSON.parse(
    file.endsWith(".gltf") ? bytes : bytes.subarray(20, 20 + bytes.readUInt32LE(12)),
  );
  const target = { boneNames: [], boneParents: [], restMatrices: [], nodes: [], json };
  const add = (index, parent) => {
    const {
      name = "",
      matrix,
      translation = [0, 0, 0],
      rotation = [0, 0, 0, 1],
      scale = [1, 1, 1],
      children = [],
    } = json.nodes[index];
    const own = target.nodes.push(index) - 1;
    target.boneNames.push(name);
    target.boneParents.push(parent);
    target.restMatrices.push(
      ...(matrix ??
        new Matrix4().compose(
          new Vector3(...translation),
          new Quaternion(...rotation),
          new Vector3(...scale),
        ).elements),
    );
    for (const child of children) add(child, own);
  };
  for (const root of json.scenes[0].nodes) add(root, -1);
  return target;
}

/** A character under a root that scales it to metres. */
export function inMetres({ boneNames, boneParents, restMatrices, rootScale }) {
  return {
    boneNames: ["scale", ...boneNames],
    boneParents: [-1, ...boneParents.map((parent) => parent + 1)],
    restMatrices: [
      ...new Matrix4().makeScale(rootScale, rootScale, rootScale).elements,
      ...restMatrices,
    ],
  };
}

/** cskel27 is `null`. */
export function allTargets() {
  return {
    cskel27: null,
    mannequin: inMetres(mannequin()),
    "Y Bot": inMetres(three.characterFromThree(loadBot("y"))),
    ...Object.fromEntries(CHARACTER_FILES.map((file) => [file, nodesOf(file)])),
  };
}
