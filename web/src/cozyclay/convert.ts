import { TAKE_JOINTS } from "../core/take.js";
import { CSKEL27_PARENTS } from "./cskel27.js";
import { studioWasm } from "./native.js";
import { flattened, inThrees } from "./nested.js";
import { withPlainErrors } from "./plain-errors.js";

type Vectors = number[][];
type Matrices = number[][][];

const PARENTS = CSKEL27_PARENTS.map((parent) => parent ?? -1);

const flatVectors = (vectors: Vectors, name: string): number[] =>
  flattened(vectors, name, [TAKE_JOINTS, 3]);
const flatRotations = (rotations: Matrices): number[] =>
  flattened(rotations, "localRotations", [TAKE_JOINTS, 3, 3]);

function flatGlobals(localRotations: Matrices): Float64Array {
  const globals = new Float64Array(TAKE_JOINTS * 9);
  studioWasm().toGlobalRotations(PARENTS, flatRotations(localRotations), globals);
  return globals;
}

export function globalRotations(localRotations: Matrices): Matrices {
  return withPlainErrors("globalRotations", () => inThrees(inThrees(flatGlobals(localRotations))));
}

/** Each joint's place in its parent's frame, from one posed frame. The root's is zero. */
export function deriveBoneOffsets(jointPositions: Vectors, localRotations: Matrices): Vectors {
  return withPlainErrors("deriveBoneOffsets", () => {
    const positions = flatVectors(jointPositions, "jointPositions");
    return inThrees(studioWasm().deriveOffsets(positions, flatGlobals(localRotations)));
  });
}

export function forwardKinematics(
  localRotations: Matrices,
  boneOffsets: Vectors,
  rootPosition: number[] = [0, 0, 0],
): Vectors {
  return withPlainErrors("forwardKinematics", () => {
    const frame = {
      parents: PARENTS,
      rotations: flatRotations(localRotations),
      offsets: flatVectors(boneOffsets, "boneOffsets"),
      rootPositions: flattened(rootPosition, "rootPosition", [3]),
    };
    const positions = new Float64Array(TAKE_JOINTS * 3);
    studioWasm().forwardKinematics(frame, positions, undefined);
    return inThrees(positions);
  });
}
