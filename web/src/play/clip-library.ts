import * as check from "../core/checks.js";
import { MarrowError, type Warning } from "../core/error.js";
import type { Clip, Marker } from "../core/model.js";
import { listed } from "../core/names.js";
import { type Armature, type BoundClip, PreparedClip } from "./armature.js";

/** The warning for joints or tracks that found no node. If none did, it is an error. */
export function unmatchedWarnings(kind: string, missing: string[], matches: number): Warning[] {
  if (missing.length === 0) return [];
  const message = `no node is named as the ${kind} ${listed(missing)}.`;
  if (matches > 0) return [{ code: "unmatched-joints", message }];
  throw new MarrowError(
    "no-matching-joints",
    `${message} Pass the character's root, or retarget the clip to it first.`,
  );
}

/** Changes when a number does, or when two change places. */
export function checksum(given: ArrayLike<unknown> | undefined): number {
  const values = given ?? [];
  let sum = 0;
  let i = 0;
  // Every copy of a character sums all of its clips, so their usual kind of array has a loop of its own.
  if (values instanceof Float32Array) {
    for (; i + 3 < values.length; i += 4)
      sum +=
        (values[i] + values[i + 1] * 1.1 + (values[i + 2] * 1.3 + values[i + 3] * 1.7)) * (i + 1);
  }
  for (; i < values.length; i++) sum += (Number(values[i]) || 0) * (i + 1);
  return sum;
}

export function signatureOf(clip: Clip): unknown[] {
  const { rotations, translations, scales, gaze, morphTracks, markers, boneMap, space } = clip;
  const weights = Array.isArray(morphTracks) ? morphTracks.map((track) => track?.weights) : [];
  return [
    clip.frameCount,
    clip.frameTime,
    ...[clip.jointNames, boneMap, space].flatMap((each) =>
      Object.entries({ ...each } as Record<string, unknown>).flat(),
    ),
    ...markerFacts(markers),
    ...[clip.offsets, rotations, translations, scales, gaze, ...weights].map(checksum),
  ];
}

export const markerFacts = (markers: unknown): unknown[] =>
  Array.isArray(markers) ? (markers as Marker[]).flatMap((each) => [each?.name, each?.time]) : [];

/** How an engine's own clips find an armature's nodes. */
export interface ClipBinder<C> {
  bind(clip: C, armature: Armature): BoundClip;
  /** One of these changes when the clip is edited. */
  signature(clip: C): unknown[];
}

/** The clips that one player uses. Each is prepared on first use, unless a copy of the character has it. */
export class ClipLibrary<C extends object> {
  readonly #byClip = new WeakMap<C, PreparedClip<C>>();
  // Weak, so that a clip which the app drops is freed.
  readonly #byId = new Map<number, WeakRef<PreparedClip<C>>>();

  constructor(
    private readonly armature: Armature,
    private readonly binder: ClipBinder<C>,
    private readonly onFirstUse: (clip: PreparedClip<C>) => void,
  ) {}

  get(clip: C): PreparedClip<C> {
    return this.#byClip.get(clip) ?? this.#adopt(check.object(clip, "clip"));
  }

  withId(id: number): PreparedClip<C> | undefined {
    return this.#byId.get(id)?.deref();
  }

  /** Hands its use of a clip to the caller, to release. */
  take(clip: C): PreparedClip<C> | undefined {
    const prepared = this.#byClip.get(clip);
    this.#byClip.delete(clip);
    if (prepared) this.#byId.delete(prepared.id);
    return prepared;
  }

  clear(): void {
    for (const prepared of this.#byId.values()) prepared.deref()?.release();
    this.#byId.clear();
  }

  #adopt(clip: C): PreparedClip<C> {
    const { armature, binder } = this;
    const signature = binder.signature(clip);
    let prepared = armature.clips.get(clip) as PreparedClip<C> | undefined;
    const isKnown =
      prepared?.signature.length === signature.length &&
      prepared.signature.every((part, i) => Object.is(part, signature[i]));
    if (!prepared?.users || !isKnown) {
      prepared = new PreparedClip(armature, clip, binder.bind(clip, armature), signature);
      if (!prepared.facts.isOwn) armature.clips.set(clip, prepared);
    }
    for (const [id, known] of this.#byId) if (!known.deref()) this.#byId.delete(id);
    prepared.users++;
    this.#byClip.set(clip, prepared);
    this.#byId.set(prepared.id, new WeakRef(prepared));
    this.onFirstUse(prepared);
    return prepared;
  }
}
