import { MarrowError } from "./error.js";
import type { BaseApi } from "./runtime.js";

const finaliser = /* @__PURE__ */ new FinalizationRegistry<() => void>((release) => release());

// Where the engine has no Symbol.dispose, transpilers use this one.
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");

let readAddress: (handle: Handle) => number;

/** Something prepared that lives in wasm memory until `dispose()`, or until it is collected. */
export abstract class Handle {
  readonly #api: BaseApi;
  #address: number;

  static {
    readAddress = (handle) => handle.#address;
  }

  protected constructor(api: BaseApi, address: number) {
    this.#api = api;
    this.#address = address;
    finaliser.register(this, releaser(api, address), this);
  }

  /** Frees the wasm memory. Calling it again does nothing; any other use then throws. */
  dispose(): void {
    if (this.#address === 0) return;
    finaliser.unregister(this);
    this.#api.release(this.#address);
    this.#address = 0;
  }

  [DISPOSE](): void {
    this.dispose();
  }
}

/** Made out here, so that the callback cannot keep its handle alive. */
function releaser(api: BaseApi, address: number): () => void {
  return () => api.release(address);
}

export function addressOf(handle: Handle): number {
  const address = readAddress(handle);
  if (address === 0) throw new MarrowError("disposed", "this handle was used after dispose().");
  return address;
}
