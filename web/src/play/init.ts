import type { WasmSource } from "../core/runtime.js";
import start from "../wasm/play.js";
import { play } from "./native.js";

/** Loads the playback wasm, which needs no other. */
export function init(source?: WasmSource): Promise<void> {
  play.glue = start;
  return play.load(source ?? new URL("../wasm/play.wasm", import.meta.url));
}
