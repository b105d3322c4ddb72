import { init as initCore, type View } from "../core/native.js";
import type { RawCharacter } from "../core/raw-types.js";
import { type BaseApi, Runtime, type WasmSource } from "../core/runtime.js";
import type { Box, BoxContact, Placement } from "../core/types.js";
import start from "../wasm/render.js";

type In = ArrayLike<number>;
type Address = number;

/** A placement, for a performance whose `anchor` is first brought to the origin. */
export interface Standing extends Required<Placement> {
  anchor: In;
}

/** The functions of bindings/render. */
export interface RenderApi extends BaseApi {
  createCharacterRenderer(character: RawCharacter, look: object, setting: object): Address;
  createMeshRenderer(mesh: object, look: object, setting: object): Address;
  setSetting(renderer: Address, setting: object): void;
  setOthers(renderer: Address, others: Address[]): void;
  setMorphs(renderer: Address, weights: In): void;
  markNext(renderer: Address): void;
  setBones(renderer: Address, bones: In): void;
  setVertices(renderer: Address, positions: In, normals: In | undefined): void;
  lookThrough(renderer: Address, camera: In): void;
  drawPicture(renderer: Address, picture: number, out: In): void;

  startSurvey(renderer: Address, views: View[]): void;
  surveyPose(renderer: Address): void;
  surveyedSupport(renderer: Address, view: number): Float64Array;
  surfaceContact(
    renderer: Address,
    box: Box,
  ): Pick<BoxContact, "minSignedDistance" | "insideCount">;
  surfaceVertices(renderer: Address): Float32Array;
  partBoxes(renderer: Address, subject: number, partCount: number): Int32Array;
  maskRuns(renderer: Address, subject: number, withoutPart: number): Uint32Array;
  jointVisibility(renderer: Address, subject: number, positions: In, joints: object[]): Uint8Array;

  checkImageSize(width: number, height: number): void;
  pngOfBytes(image: object): Uint8Array;
  pngOfDepth(image: object): Uint8Array;
  decodeImage(
    file: Uint8Array,
    size: object | undefined,
  ): Record<"width" | "height" | "channels", number> & { data: Uint8Array };
  drawPoints(image: object, points: In, parents: In | undefined, colours: In, radius: number): void;

  standingMatrix(standing: Standing, own: In): Float64Array;
  smplInCamera(
    rotations: In,
    pelvis: In,
    restPelvis: In,
    standing: Standing,
    rows: In,
  ): Float64Array;
  standPoints(points: In, standing: Standing): void;
}

export const render = /* @__PURE__ */ new Runtime<RenderApi>("marrow-motion/render", start);

/** Loads the rasteriser's wasm, and the core's too unless its own `init` came first. */
export async function init(source?: WasmSource): Promise<void> {
  await Promise.all([
    initCore(),
    render.load(source ?? new URL("../wasm/render.wasm", import.meta.url)),
  ]);
}
