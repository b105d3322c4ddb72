import type { Warning } from "../core/error.js";
import type { BodyParameters, Clip } from "../core/model.js";
import { init as initCore } from "../core/native.js";
import type { RawCharacter, RawFbxExport } from "../core/raw-types.js";
import { type BaseApi, Runtime, type WasmSource } from "../core/runtime.js";
import type { Take } from "../core/types.js";
import start from "../wasm/tools.js";

export interface ArchivedMotion extends BodyParameters {
  format: "take" | "kimodo" | "amass";
  clip: Clip;
  take?: Take;
  warnings: Warning[];
}

/** The functions of bindings/tools. */
export interface ToolsApi extends BaseApi {
  readRigArchive(bytes: Uint8Array): RawCharacter;
  writeRigArchive(character: RawCharacter, model: string, source: string): Uint8Array;
  asCozyClayLoads(character: RawCharacter): RawCharacter;
  writeFbx(scene: RawFbxExport): Uint8Array;
  mannequin(): RawCharacter;
  sampleWalkBvh(): string;
  compressNpz(bytes: Uint8Array): Uint8Array;
  writeBvh(clip: Clip): string;
  readMotionArchive(bytes: Uint8Array, up: number[] | undefined): ArchivedMotion;
}

export const tools = /* @__PURE__ */ new Runtime<ToolsApi>("marrow-motion/tools", start);

/** Loads the tools wasm, and the core's too unless its own `init` came first. */
export async function init(source?: WasmSource): Promise<void> {
  await Promise.all([
    initCore(),
    tools.load(source ?? new URL("../wasm/tools.wasm", import.meta.url)),
  ]);
}
