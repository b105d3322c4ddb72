// Reads one character and ends. three.js's loaders leave ten times a file's size in garbage, and
// ending the thread gives that back at once.
import { parentPort, workerData } from "node:worker_threads";

import type { Character } from "../core/character.js";
import { MarrowError, messageOf, type Warning } from "../core/error.js";
import { play } from "../three/native.js";
import { characterFromFbx, characterFromGlb } from "./three-readers-bundle.js";

export interface ThreeRequest {
  format: "fbx" | "glb";
  bytes: Uint8Array;
}
export type ThreeReply = { character: Character } | { error: Warning };

async function read({ format, bytes }: ThreeRequest): Promise<ThreeReply> {
  try {
    await play.load(new URL("../wasm/play.wasm", import.meta.url));
    return {
      character: format === "fbx" ? characterFromFbx(bytes) : await characterFromGlb(bytes),
    };
  } catch (cause) {
    if (cause instanceof MarrowError)
      return { error: { code: cause.code, message: cause.message } };
    return { error: { code: "bad-rig", message: `it is damaged: ${messageOf(cause)}` } };
  }
}

void read(workerData as ThreeRequest).then((reply) => parentPort?.postMessage(reply));
