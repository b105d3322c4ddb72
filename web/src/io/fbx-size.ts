import { checkLimit, MAX_INFLATED_BYTES } from "../core/limits.js";

const FIRST_RECORD = 27;
const FOOTER_BYTES = 176;
const FIRST_WIDE_VERSION = 7500;
const SCALAR_BYTES: Partial<Record<string, number>> = { C: 1, Y: 2, F: 4, I: 4, D: 8, L: 8 };
// three.js makes a JavaScript number of every element, whatever its type in the file.
const ELEMENT_BYTES = 8;

/**
 * Adds up what a binary FBX's arrays claim, since three.js inflates them unasked. Records follow
 * each other whatever their nesting. Damage ends the walk, and is left for the loader to report.
 */
export function checkFbxSize(bytes: Uint8Array): void {
  if (new TextDecoder().decode(bytes.subarray(0, 7)) !== "Kaydara") return;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const word = (at: number): number => (at + 4 <= bytes.length ? view.getUint32(at, true) : NaN);
  const width = word(FIRST_RECORD - 4) >= FIRST_WIDE_VERSION ? 8 : 4;
  let total = 0;
  for (let at = FIRST_RECORD; at + FOOTER_BYTES < bytes.length;) {
    let properties = word(at) === 0 ? 0 : word(at + width);
    at += 3 * width + 1 + bytes[at + 3 * width];
    for (; properties > 0 && at < bytes.length; properties--) {
      const type = String.fromCharCode(bytes[at++]);
      if ("bcdfil".includes(type)) {
        total += word(at) * ELEMENT_BYTES;
        checkLimit(total, MAX_INFLATED_BYTES, "the inflated size of its arrays");
        const size = "bc".includes(type) ? 1 : "fi".includes(type) ? 4 : 8;
        at += 12 + (word(at + 4) === 0 ? word(at) * size : word(at + 8));
      } else {
        at += "RS".includes(type) ? 4 + word(at) : (SCALAR_BYTES[type] ?? NaN);
      }
    }
  }
}
