import { core, init as initCore } from "../core/native.js";
import type { Runtime } from "../core/runtime.js";
import { play, type PlayApi } from "./native.js";

/** Loads the core's wasm, which holds playback too. */
export async function init(): Promise<void> {
  await initCore();
  play.fallBackOn(core as unknown as Runtime<PlayApi>);
}
