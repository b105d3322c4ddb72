import { type BaseApi, Runtime, type WasmSource } from "../core/runtime.js";
import start from "../wasm/image.js";

/** The function of bindings/image. */
interface ImageApi extends BaseApi {
  textureAsPng(colour: Uint8Array, opacity: Uint8Array): Uint8Array;
}

export const images = /* @__PURE__ */ new Runtime<ImageApi>("the image decoder", start);

export function init(source?: WasmSource): Promise<void> {
  return images.load(source ?? new URL("../wasm/image.wasm", import.meta.url));
}
