import type { Warning } from "../core/error.js";
import type { Skeleton } from "../core/model.js";
import type { RawCharacter, RawFbxTake, RawMaterial } from "../core/raw-types.js";
import { type BaseApi, Runtime, type WasmSource } from "../core/runtime.js";
import start from "../wasm/fbx.js";

/** Embedded as a stretch of a binary file, or as base64 in a text file; or else only named. */
export interface RawImage {
  relativePath: string;
  path: string;
  start: number;
  length: number;
  base64: string[];
}

export interface RawFbxScene {
  character: RawCharacter;
  saved: Skeleton;
  materials: RawMaterial[];
  tintsMaps: boolean;
  images: RawImage[];
  takes: RawFbxTake[];
  warnings: Warning[];
}

/** The function of bindings/fbx. */
interface FbxApi extends BaseApi {
  readFbx(bytes: Uint8Array, decode: (name: Uint8Array) => string | undefined): RawFbxScene;
}

export const fbx = /* @__PURE__ */ new Runtime<FbxApi>("the FBX reader", start);

export function init(source?: WasmSource): Promise<void> {
  return fbx.load(source ?? new URL("../wasm/fbx.wasm", import.meta.url));
}
