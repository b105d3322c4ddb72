import type { Clip, RetargetTarget, Skeleton } from "../core/model.js";
import type { JointMatch, MatchTarget, RawCharacter, TrackSource } from "../core/raw-types.js";
import { type BaseApi, Runtime } from "../core/runtime.js";
import type { SkinApi } from "../core/skin-port.js";
import type { SkinnedMesh } from "../core/types.js";
import start from "../wasm/play.js";

type In = ArrayLike<number>;
type Address = number;

export interface RawPlayOptions {
  fade: number;
  loop: number;
  rootMotion: number;
  speed: number;
  time: number;
}

/** Node 0 is the character itself. */
export interface RawNodes extends Skeleton {
  restWeights?: In;
}

/** Each skinning matrix is a node's world matrix times a bind inverse. */
export interface RawPalette {
  nodes: In;
  bindInverses: In;
}

/** The functions of bindings/play. Their callers have checked every type and length. */
export interface PlayApi extends BaseApi, SkinApi {
  skeletonOfBones(bones: RetargetTarget): Required<Skeleton>;
  matchJoints(clip: Clip, target: MatchTarget): JointMatch;
  clipSupport(
    character: RawCharacter,
    placement: In,
    clip: Clip,
    bones: In,
    view: object,
  ): Float64Array;

  createAnimator(nodes: RawNodes, palette: RawPalette, members: number): Address;
  addClip(animator: Address, source: TrackSource, duration: number, differences: boolean): number;
  removeClip(animator: Address, clip: number): void;
  addLayer(animator: Address, mask: In | undefined, additive: boolean): number;
  playClip(animator: Address, layer: number, clip: number, options: RawPlayOptions): void;
  stopLayer(animator: Address, layer: number, fade: number): void;
  layerSetting(animator: Address, layer: number, setting: number): number;
  setLayerSetting(animator: Address, layer: number, setting: number, value: number): void;

  step(): Float64Array;
  update(animator: Address, movesPlacement: boolean): void;
  updateMembers(animator: Address, members: number): void;
  takePose(animator: Address): void;
  poseView(animator: Address): Float32Array;
  changesView(animator: Address): Uint8Array;
  worldsView(animator: Address): Float32Array;
  placementsView(animator: Address): Float64Array;
  paletteView(animator: Address): Float32Array;

  createMorphedSkin(character: RawCharacter): Address;
  morphWeightsView(skin: Address): Float32Array;

  createSurface(mesh: SkinnedMesh, boneCount: number, morphs: In[], relative: boolean): Address;
  surfaceNumbers(surface: Address): Float64Array;
  measureSurface(surface: Address): void;
  castRay(surface: Address): Uint32Array;
}

export const play = /* @__PURE__ */ new Runtime<PlayApi>("marrow-motion/play or /three", start);

/** A view of wasm memory that is made again only after growth has emptied it. */
export function lastingView<View extends { length: number }>(make: () => View): () => View {
  let view: View | undefined;
  return () => (view?.length ? view : (view = make()));
}

/** The seconds for an update to advance by; afterwards, its root motion's x, z and turn. */
export const stepNumbers = /* @__PURE__ */ lastingView(() => play.api.step());
