// Morphs, materials and any other property that a track can name. Each number of one is a weight of
// the armature's, so it fades and blends as the bones do.
import { type Mesh, type Object3D, PropertyBinding } from "three";

import { addressOf } from "../core/handle.js";
import { CHANNEL, type RawTrack } from "../core/raw-types.js";
import type { Armature } from "../play/armature.js";
import type { CharacterViews } from "../play/native.js";
import { keysOf, morphKeysOf, type PropertyTrack } from "./keyframes.js";

/** The same on every copy of a character. */
export interface Property {
  node: number;
  path: string;
  /** Its first weight, and how many it has. */
  first: number;
  size: number;
  /** Its index, if it is a morph target's weight. */
  morph?: number | undefined;
  /** Of a string or a boolean: the values that its weight counts among. */
  choices?: unknown[] | undefined;
}

interface Binding {
  getValue(buffer: ArrayLike<unknown>, offset: number): void;
  setValue(buffer: ArrayLike<unknown>, offset: number): void;
}

const tables = /* @__PURE__ */ new WeakMap<Armature, Map<string, Property>>();

function propertyOf(armature: Armature, wanted: Omit<Property, "first">): Property {
  const table = tables.get(armature) ?? new Map<string, Property>();
  tables.set(armature, table);
  const key = JSON.stringify([wanted.node, wanted.path, wanted.size, !wanted.choices]);
  if (!table.has(key)) {
    const last = [...table.values()].at(-1);
    armature.api.addWeights(addressOf(armature), new Int32Array(wanted.size).fill(wanted.node));
    table.set(key, { ...wanted, first: last ? last.first + last.size : 0 });
  }
  return table.get(key)!;
}

function choiceOf(choices: unknown[], value: unknown): number {
  return choices.includes(value) ? choices.indexOf(value) : choices.push(value) - 1;
}

/** three.js prints an error where a path leads nowhere, so that is found out first. */
function exists(node: Object3D, path: string): boolean {
  const steps: string[] = path.match(/[^.[\]]+/g) ?? [];
  if (steps[0] === "map" && !("map" in node)) steps.unshift("material");
  let value: unknown = node;
  for (const step of steps) {
    if (["__proto__", "constructor", "prototype"].includes(step)) return false;
    value = (value as Record<string, unknown> | null | undefined)?.[step];
  }
  return value !== undefined && value !== null && typeof value !== "function";
}

/** A track as weights of the armature's. Nothing if the node lacks its property. */
export function weightTracks(
  found: PropertyTrack,
  node: number,
  armature: Armature,
): { property: Property; tracks: RawTrack[] }[] {
  const { path, track } = found;
  const morphs = morphKeysOf(found)?.filter(({ index }) => index >= 0);
  if (morphs) {
    return morphs.map(({ index, keys }) => {
      const property = propertyOf(armature, { node, path: String(index), size: 1, morph: index });
      return { property, tracks: [{ ...keys, node: property.first }] };
    });
  }
  const size = track.getValueSize();
  if (!exists(found.node, path) || !Number.isInteger(size) || size < 1) return [];
  const isChoice = ["bool", "string"].includes(track.ValueTypeName);
  const property = propertyOf(armature, { node, path, size, choices: isChoice ? [] : undefined });
  const keys = {
    name: track.name,
    channel: CHANNEL.weight,
    isChoice,
    columns: size,
    ...keysOf(track),
  };
  if (isChoice)
    keys.values = Array.from(keys.values, (value) => choiceOf(property.choices!, value));
  const tracks = Array.from({ length: size }, (_, column) => ({
    ...keys,
    column,
    node: property.first + column,
  }));
  return [{ property, tracks }];
}

/** One property of one copy. */
class BoundProperty {
  readonly #binding: Binding | undefined;
  /** As they were before any clip, and as they were last written. */
  readonly #rest: unknown[] = [];
  readonly #numbers: Float64Array;
  #wasDriven = false;

  constructor(
    readonly property: Property,
    private readonly node: Object3D,
  ) {
    const { path, size, morph } = property;
    this.#numbers = new Float64Array(size);
    if (morph !== undefined) {
      this.#rest[0] = (node as Mesh).morphTargetInfluences![morph];
    } else if (exists(node, path)) {
      this.#binding = new PropertyBinding(node, path) as unknown as Binding;
      this.#binding.getValue(this.#rest, 0);
    }
  }

  writeRest({ rest, rowLength }: CharacterViews): void {
    const { first, size, choices } = this.property;
    for (let i = 0; i < size; i++) {
      const value = choices ? choiceOf(choices, this.#rest[i]) : Number(this.#rest[i]) || 0;
      rest.set([value, Number(Boolean(choices))], (3 * rowLength + first + i) * 4);
    }
  }

  write({ pose, driven, rowLength }: CharacterViews): void {
    const { first, size, morph, choices } = this.property;
    const slot = 3 * rowLength + first;
    if (!(driven[slot] > 0)) return this.restore();
    if (morph !== undefined) (this.node as Mesh).morphTargetInfluences![morph] = pose[slot * 4];
    // Setting a material's property has it checked for a new shader, so only a change is set.
    let isNew = !this.#wasDriven;
    for (let i = 0; i < size; i++) {
      isNew ||= this.#numbers[i] !== pose[(slot + i) * 4];
      this.#numbers[i] = pose[(slot + i) * 4];
    }
    this.#wasDriven = true;
    if (!isNew) return;
    if (choices) this.#binding?.setValue(choices, this.#numbers[0]);
    else this.#binding?.setValue(this.#numbers, 0);
  }

  restore(): void {
    if (!this.#wasDriven) return;
    this.#wasDriven = false;
    const { morph } = this.property;
    if (morph === undefined) this.#binding?.setValue(this.#rest, 0);
    else (this.node as Mesh).morphTargetInfluences![morph] = this.#rest[0] as number;
  }
}

/** Writes the weights of a pose to the properties of one copy. */
export class PropertyWriter {
  readonly #bound: BoundProperty[] = [];

  constructor(private readonly nodes: Object3D[]) {}

  /** How they are now is what they return to. */
  add(properties: Property[], views: CharacterViews): void {
    const known = new Set(this.#bound.map(({ property }) => property));
    for (const property of new Set(properties)) {
      if (known.has(property)) continue;
      const bound = new BoundProperty(property, this.nodes[property.node]);
      bound.writeRest(views);
      this.#bound.push(bound);
    }
  }

  write(views: CharacterViews): void {
    for (let i = 0; i < this.#bound.length; i++) this.#bound[i].write(views);
  }

  restore(): void {
    for (const bound of this.#bound) bound.restore();
  }
}
