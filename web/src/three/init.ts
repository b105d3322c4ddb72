import { init as initCore } from "../core/native.js";
import type { WasmSource } from "../core/runtime.js";
import { init as initPlay } from "../play/native.js";

/** Loads the playback wasm, and the core's too unless its own `init` came first. */
export async function init(source?: WasmSource): Promise<void> {
  await Promise.all([initCore(), initPlay(source)]);
}
