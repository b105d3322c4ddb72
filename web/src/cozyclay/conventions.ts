import type { Warning } from "../core/error.js";
import { core, type CoreApi } from "../core/native.js";
import { Runtime } from "../core/runtime.js";
import start from "../wasm/studio.js";
import base64 from "../wasm/studio-embedded.js";

const studio = new Runtime<CoreApi>("marrow-motion/cozyclay", start);

/** The drop-in's wasm, started on first use: CozyClay's callers never wait for anything. */
export function wasm(): CoreApi {
  if (!studio.started) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    try {
      studio.start(new WebAssembly.Module(bytes));
    } catch (cause) {
      throw studio.failure(cause);
    }
    core.fallBackOn(studio);
  }
  return studio.api;
}

/** A core function that needs no `init`. */
export function selfStarting<A extends unknown[], R>(call: (...args: A) => R): (...args: A) => R {
  return (...args) => {
    wasm();
    return call(...args);
  };
}

const warned = new Set<string>();

/** CozyClay's results have no room for warnings, so each kind is printed once. */
export function warnOnce(warnings: readonly Warning[]): void {
  for (const { code, message } of warnings) {
    if (!warned.has(code)) console.warn(`marrow-motion: ${message}`);
    warned.add(code);
  }
}
