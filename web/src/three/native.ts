import type { RawCharacter } from "../core/character.js";
import { init as initCore, type View } from "../core/native.js";
import { type BaseApi, Runtime, type WasmSource } from "../core/runtime.js";
import type { Clip, SkinnedMesh } from "../core/types.js";
import start from "../wasm/play.js";

type In = ArrayLike<number>;
type Address = number;

/** The properties that tracks drive, in the order of the C++ `Channel`. */
export const CHANNELS = ["quaternion", "position", "scale"] as const;

export interface RawHierarchy {
  parents: In;
  translations: In;
  rotations: In;
  scales: In;
}

export interface RawTrack {
  name: string;
  node: number;
  channel: number;
  stepped: boolean;
  times: In;
  values: In;
}

export type TrackSource = { tracks: RawTrack[] } | { clip: Clip; nodeOfJoint: In };

export interface RawPlayOptions {
  fade: number;
  loop: number;
  rootMotion: number;
  speed: number;
  time: number;
}

/** The functions of bindings/play. Their callers have checked every type and length. */
export interface PlayApi extends BaseApi {
  assembleCharacter(nodes: object, meshes: object[], rootScale: number): RawCharacter;

  splitClip(source: TrackSource): Omit<RawTrack, "name" | "stepped">[];
  bakeClip(
    source: TrackSource,
    nodes: RawHierarchy,
    frameCount: number,
    frameTime: number,
    worldAxes: boolean,
  ): Clip;
  clipSupport(
    character: RawCharacter,
    placement: In,
    clip: Clip,
    bones: In,
    view: View,
  ): Float64Array;

  step(): Float64Array;
  addClip(animator: Address, source: TrackSource, duration: number, differences: boolean): number;
  removeClip(animator: Address, clip: number): void;
  addLayer(animator: Address, mask: In | undefined, additive: boolean): number;
  playClip(animator: Address, layer: number, clip: number, options: RawPlayOptions): void;
  stopLayer(animator: Address, layer: number, fade: number): void;
  layerSetting(animator: Address, layer: number, setting: number): number;
  setLayerSetting(animator: Address, layer: number, setting: number, value: number): void;

  createPlayer(nodes: RawHierarchy): Address;
  playerPose(player: Address): Float32Array;
  playerChanges(player: Address): Uint8Array;
  updatePlayer(player: Address): void;

  createCrowd(nodes: RawHierarchy, bones: { nodes: In; bindInverses: In }, size: number): Address;
  crowdPlacements(crowd: Address): Float64Array;
  crowdMatrices(crowd: Address): Float32Array;
  updateCrowd(crowd: Address, members: number): void;

  createSurface(mesh: SkinnedMesh, boneCount: number, morphs: In[], relative: boolean): Address;
  surfaceNumbers(surface: Address): Float64Array;
  measureSurface(surface: Address): void;
  castRay(surface: Address): Uint32Array;
}

export const play = /* @__PURE__ */ new Runtime<PlayApi>("marrow-motion/three", start);

/** Loads the playback wasm, and the core's too unless its own `init` came first. */
export async function init(source?: WasmSource): Promise<void> {
  await Promise.all([
    initCore(),
    play.load(source ?? new URL("../wasm/play.wasm", import.meta.url)),
  ]);
}

/** A view of wasm memory that is made again only after growth has emptied it. */
export function lastingView<View extends { length: number }>(make: () => View): () => View {
  let view: View | undefined;
  return () => (view?.length ? view : (view = make()));
}

/** The seconds for an update to advance by; after a player's, its root motion's x, z and turn. */
export const stepNumbers = /* @__PURE__ */ lastingView(() => play.api.step());
