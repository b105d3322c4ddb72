import { core, init as initCore } from "../core/native.js";
import type { Runtime, WasmSource } from "../core/runtime.js";
import { play, type PlayApi } from "./native.js";

/** Loads the core's wasm, which holds playback too. With a `source`, playback runs on that play.wasm. */
export async function init(source?: WasmSource): Promise<void> {
  await Promise.all([initCore(), source && play.load(source)]);
  play.fallBackOn(core as unknown as Runtime<PlayApi>);
}
