import type { Humanoid, Role } from "../core/roles.js";
import type { Rgb } from "./images.js";

export interface BodyPart {
  /** Its value in a `parts` image. */
  readonly label: number;
  readonly name: string;
  readonly colour: Rgb;
}

// CozyClay's palette, and the role at which each part begins.
const TABLE: [name: string, hex: number, role: Role][] = [
  ["torso", 0xffffff, "hips"],
  ["head", 0x8c8c8c, "head"],
  ["leftUpperArm", 0xffd500, "leftUpperArm"],
  ["rightUpperArm", 0x00d0ff, "rightUpperArm"],
  ["leftForeArm", 0xf1ff00, "leftLowerArm"],
  ["rightForeArm", 0x8d00ff, "rightLowerArm"],
  ["leftHand", 0xb0ff00, "leftHand"],
  ["rightHand", 0xdc00ff, "rightHand"],
  ["leftThigh", 0x00ff23, "leftUpperLeg"],
  ["rightThigh", 0xff00eb, "rightUpperLeg"],
  ["leftShin", 0xff00a6, "leftLowerLeg"],
  ["rightShin", 0x00fff5, "rightLowerLeg"],
  ["leftFoot", 0x00ffb6, "leftFoot"],
  ["rightFoot", 0x0077ff, "rightFoot"],
];
export const TORSO = 1;

export const BODY_PARTS: readonly BodyPart[] = /* @__PURE__ */ TABLE.map(([name, hex], index) =>
  Object.freeze({
    label: index + 1,
    name,
    colour: Object.freeze([hex >> 16, (hex >> 8) & 255, hex & 255] as const),
  }),
);

/** What a character holds or carries. */
export const PROP_PART: BodyPart = /* @__PURE__ */ Object.freeze({
  label: TABLE.length + 1,
  name: "prop",
  colour: /* @__PURE__ */ Object.freeze([160, 90, 40] as const),
});

/** Each bone's part: that of the nearest role at or above it, or else the torso. */
export function partsOfBones(parents: ArrayLike<number>, humanoid: Humanoid | null): Uint8Array {
  const begun = new Map(TABLE.map(([, , role], index) => [humanoid?.boneMap[role], index + 1]));
  const labels = new Uint8Array(parents.length);
  labels.forEach((_, bone) => (labels[bone] = begun.get(bone) ?? labels[parents[bone]] ?? TORSO));
  return labels;
}
