// cozyclay and three.js: the independent results that Marrow is checked and timed against.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { Vector3 } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";

import { ROOT } from "./environment.mjs";

export const COZYCLAY = join(ROOT, "node_modules", "cozyclay");

/** Its `exports` hide most modules, so they are imported by path. */
export const cozyclay = (path) => import(pathToFileURL(join(COZYCLAY, path)).href);

export const walkBytes = () => readFileSync(join(COZYCLAY, "dist/demo/walk-then-stop.npz"));

/** "y" or "x", at CozyClay's scale. */
export function loadBot(letter) {
  const bytes = readFileSync(join(COZYCLAY, `dist/models/${letter}-bot-tpose.fbx`));
  const { warn } = console;
  console.warn = () => {}; // one line for each vertex with a fifth weight
  try {
    const bot = new FBXLoader().parse(new Uint8Array(bytes).buffer, "");
    bot.scale.setScalar(0.01);
    bot.updateMatrixWorld(true);
    return bot;
  } finally {
    console.warn = warn;
  }
}

export function meshesOf(root) {
  const meshes = [];
  root.traverseVisible((object) => object.isMesh && meshes.push(object));
  return meshes;
}

/** Every vertex in world space, skinned by three.js. */
export function threeVertices(root) {
  const meshes = meshesOf(root);
  const count = meshes.reduce((sum, mesh) => sum + mesh.geometry.attributes.position.count, 0);
  const out = new Float64Array(count * 3);
  const vertex = new Vector3();
  let at = 0;
  for (const mesh of meshes) {
    for (let i = 0; i < mesh.geometry.attributes.position.count; i++, at += 3) {
      mesh.getVertexPosition(i, vertex).applyMatrix4(mesh.matrixWorld).toArray(out, at);
    }
  }
  return out;
}

/** A performer with every bone a different length. */
export const unevenBoneScale = () =>
  Float32Array.from({ length: 27 }, (_, j) => 1 + 0.17 * Math.sin(j * 2.3 + 1));
