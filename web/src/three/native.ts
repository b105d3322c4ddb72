// three.js plays on the core's wasm, which alone has crowds.
import { core } from "../core/native.js";
import type { Runtime } from "../core/runtime.js";
import type { PlayApi, RawPalette } from "../play/native.js";

type Address = number;

export interface CrowdViews {
  placements: Float64Array;
  colours: Float32Array;
  matrices: Float32Array;
  /** For each level of detail. An instance is its first matrix, and then its colour. */
  batches: { instances: Float32Array; seen: Uint32Array; drawn: Uint32Array }[];
  /** The camera's volume, and then each light's. */
  planes: Float32Array;
  planesPerVolume: number;
  /** Its dot with a point is how high the view is there. */
  height: Float32Array;
  levelHeights: Float32Array;
  /** Two corners, or a ray's origin and direction. */
  box: Float64Array;
}

interface ThreeApi extends PlayApi {
  createCrowd(armature: Address, palette: RawPalette, meshes: object[]): Address;
  restOfCrowd(crowd: Address): { matrices: Float32Array; box: Float64Array };
  crowdViews(crowd: Address): CrowdViews;
  setMembers(crowd: Address, first: number, count: number, arePresent: boolean): void;
  updateCrowd(crowd: Address, count: number, volumes: number): number;
  refillBatches(crowd: Address, count: number): void;
  memberMatrices(crowd: Address, member: number): Float32Array;
  measureLoosely(crowd: Address): void;
  memberBoxes(crowd: Address, count: number): Float64Array;
  membersOnRay(crowd: Address): Uint32Array;
}

export const onCore = core as unknown as Runtime<ThreeApi>;
