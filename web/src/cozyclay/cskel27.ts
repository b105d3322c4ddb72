// Tables, so that importing them starts no wasm. A test holds them equal to the core's skeleton.

const sided = (...parts: string[]): string[] =>
  ["Right", "Left"].flatMap((side) => parts.map((part) => side + part));

export const CSKEL27_JOINTS: string[] = [
  ...["Hips", "Spine", "Spine1", "Spine2", "Spine3", "Neck", "Head"],
  ...sided("Shoulder", "Arm", "ForeArm", "Hand", "HandEnd", "HandThumb1"),
  ...sided("UpLeg", "Leg", "Foot", "ToeBase"),
];

// prettier-ignore
export const CSKEL27_PARENTS: (number | null)[] = [
  null, 0, 1, 2, 3, 4, 5,
  4, 7, 8, 9, 10, 10,
  4, 13, 14, 15, 16, 16,
  0, 19, 20, 21,
  0, 23, 24, 25,
];

/** The joint behind each Mixamo bone that CozyClay's pose editor moves. */
// prettier-ignore
export const COZYCLAY_TO_CSKEL27: Record<string, number> = {
  Hips: 0, Spine: 2, Spine1: 3, Neck: 5, Head: 6,
  LeftShoulder: 13, RightShoulder: 7, LeftArm: 14, RightArm: 8,
  LeftForeArm: 15, RightForeArm: 9, LeftHand: 16, RightHand: 10,
  LeftUpLeg: 23, RightUpLeg: 19, LeftLeg: 24, RightLeg: 20, LeftFoot: 25, RightFoot: 21,
};

export const COZYCLAY_BONES: string[] = Object.keys(COZYCLAY_TO_CSKEL27);
