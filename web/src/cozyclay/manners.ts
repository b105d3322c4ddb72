import type { Warning } from "../core/error.js";
import { core, type CoreApi } from "../core/native.js";
import base64 from "../wasm/core-embedded.js";

/** The core wasm, started on first use: CozyClay's callers never wait for anything. */
export function wasm(): CoreApi {
  if (!core.started) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    core.start(new WebAssembly.Module(bytes));
  }
  return core.api;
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
