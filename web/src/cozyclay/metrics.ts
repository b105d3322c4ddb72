import { boxContact } from "../core/boxes.js";
import { selfStarting } from "./conventions.js";

export { parseBox } from "../core/boxes.js";

export const boxContactValues = selfStarting(boxContact);

export function contactFromSigned(signed: number): {
  minDistanceM: number;
  maxPenetrationM: number;
} {
  return { minDistanceM: Math.max(0, signed), maxPenetrationM: Math.max(0, -signed) };
}
