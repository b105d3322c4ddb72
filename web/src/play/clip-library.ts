import * as check from "../core/checks.js";
import { MarrowError, type Warning } from "../core/error.js";
import { addressOf, type Handle } from "../core/handle.js";
import { listed } from "../core/names.js";
import type { TrackSource } from "../core/raw-types.js";
import { play } from "./native.js";

/** A clip whose tracks have found their nodes. */
export interface BoundClip {
  source: TrackSource;
  duration: number;
  /** Its keys are differences from some pose, for an additive layer. */
  holdsDifferences: boolean;
  warnings: Warning[];
}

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

type Entry = Omit<BoundClip, "source"> & { id: number };

/** The clips that an animator has copied into wasm, each on first use. */
export class ClipLibrary<C extends object> {
  readonly #entries = new WeakMap<C, Entry>();

  constructor(
    readonly owner: Handle,
    private readonly bind: (clip: C) => BoundClip,
  ) {}

  get(clip: C): Entry {
    const address = addressOf(this.owner);
    const known = this.#entries.get(clip);
    if (known) return known;
    const { source, ...facts } = this.bind(check.object(clip, "clip"));
    const entry = {
      ...facts,
      id: play.api.addClip(address, source, facts.duration, facts.holdsDifferences),
    };
    this.#entries.set(clip, entry);
    return entry;
  }

  forget(clip: C): void {
    const address = addressOf(this.owner);
    const known = this.#entries.get(clip);
    if (known) play.api.removeClip(address, known.id);
    this.#entries.delete(clip);
  }
}
