import type { Exchange, PlayApi } from "./native.js";

/** A wasm that plays: play.wasm, or the core. */
export class Engine {
  #exchange: Exchange | undefined;

  constructor(readonly api: PlayApi) {}

  exchange(): Exchange {
    return this.#exchange?.seconds.length
      ? this.#exchange
      : (this.#exchange = this.api.exchangeViews());
  }
}

const engines = /* @__PURE__ */ new WeakMap<PlayApi, Engine>();

export function engineOn(api: PlayApi): Engine {
  if (!engines.has(api)) engines.set(api, new Engine(api));
  return engines.get(api)!;
}
