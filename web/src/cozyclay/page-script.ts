import base64 from "../wasm/core-embedded.js";
import source from "./page-bundle.js";

/**
 * The text of a script that defines `supportValues` and `boxContactValues` as globals of the page
 * that evaluates it. It carries the wasm, so it fetches nothing.
 */
export function pageScript(): string {
  return `((EMBEDDED_CORE) => {\n${source}\n})("${base64}")`;
}
