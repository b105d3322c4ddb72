import { toRawCharacter } from "../core/checked.js";
import * as check from "../core/checks.js";
import type { Warning } from "../core/error.js";
import { addressOf, Handle } from "../core/handle.js";
import type { Character } from "../core/model.js";
import { known } from "../core/options.js";
import { TAKE_JOINTS } from "../core/take.js";
import type { FloatArray, SkinnedMesh } from "../core/types.js";
import { checkedBatch, resultArray, type ViewOptions } from "./batch.js";
import { grad, type RawQuantities } from "./native.js";
import { type PoseGradient, type Poses, ROTATION_VALUES } from "./poses.js";

const QUANTITIES = [
  "joints",
  "globalRotations",
  "jointPixels",
  "bones",
  "vertices",
  "vertexPixels",
] as const;
const IN_DOUBLE: readonly Quantity[] = ["joints", "globalRotations", "jointPixels"];

/**
 * For each frame: `joints` is 27 × xyz, `globalRotations` 27 row-major 3×3, `bones` a column-major
 * 4×4 world matrix for each, and `vertices` xyz for each. Pixels are u, v and depth.
 */
export type Quantity = (typeof QUANTITIES)[number];

export interface DifferentiableRigOptions {
  /** Skinned in place of the character's own mesh; see `trackerMesh`. */
  mesh?: SkinnedMesh | undefined;
  /** Only these vertices of the mesh, in this order. */
  vertexIndices?: ArrayLike<number> | undefined;
}

export interface ForwardOptions extends ViewOptions {
  /** Arrays to fill, such as an earlier result. */
  out?: Partial<Record<Quantity, FloatArray>> | undefined;
}

export interface BackwardOptions extends ViewOptions {
  /** Arrays to overwrite, such as an earlier result. */
  out?: Partial<PoseGradient> | undefined;
}

const isPixels = (name: string): boolean => name === "jointPixels" || name === "vertexPixels";

/** A character posed as `Rig` poses it, with derivatives. It keeps its own copy of the data. */
export class DifferentiableRig extends Handle {
  readonly boneNames: readonly string[];
  readonly vertexCount: number;
  readonly warnings: Warning[];
  readonly #widths: Record<Quantity, number>;

  constructor(character: Character, options: DifferentiableRigOptions = {}) {
    const { mesh, vertexIndices } = known(options, { mesh: 1, vertexIndices: 1 });
    check.object(character, "character");
    const raw = toRawCharacter(mesh === undefined ? character : { ...character, mesh, parts: [] });
    const vertexCount =
      vertexIndices === undefined
        ? raw.mesh.positions.length / 3
        : check.rows(vertexIndices, "vertexIndices", 1);
    super(grad.api, grad.api.createRig(raw, vertexIndices));
    this.boneNames = [...raw.boneNames];
    this.vertexCount = vertexCount;
    this.warnings = grad.api.rigWarnings(addressOf(this));
    this.#widths = {
      joints: TAKE_JOINTS * 3,
      globalRotations: TAKE_JOINTS * 9,
      jointPixels: TAKE_JOINTS * 3,
      bones: raw.boneNames.length * 16,
      vertices: vertexCount * 3,
      vertexPixels: vertexCount * 3,
    };
  }

  /** The wanted quantities for every frame, each as one flat array. Only they are worked out. */
  forward<Wanted extends Quantity>(
    poses: Poses,
    wanted: readonly Wanted[],
    options: ForwardOptions = {},
  ): Record<Wanted, FloatArray> {
    if (!Array.isArray(wanted)) check.refuse("wanted", 'a list such as ["joints"]', wanted);
    const names: readonly Wanted[] = wanted;
    for (const name of names) check.choice(name, "each wanted name", QUANTITIES);
    const { frames, batch } = checkedBatch(poses, options, names.some(isPixels));
    const out = check.object(options.out ?? {}, "out");
    const result: Partial<Record<Quantity, FloatArray>> = {};
    for (const name of names) {
      const Kind = IN_DOUBLE.includes(name) ? Float64Array : Float32Array;
      result[name] = resultArray(out[name], name, frames * this.#widths[name], Kind);
    }
    const arrays = QUANTITIES.map((name) => result[name]);
    grad.api.forward(addressOf(this), batch, arrays);
    return result as Record<Wanted, FloatArray>;
  }

  /**
   * The vector-Jacobian product: from a loss's derivatives by any of `forward`'s results, in their
   * layouts, to its derivative by the poses. It needs no `forward` before it.
   */
  backward(
    poses: Poses,
    gradients: Partial<Record<Quantity, ArrayLike<number> | undefined>>,
    options: BackwardOptions = {},
  ): PoseGradient {
    if (check.typedArrayName(gradients)) {
      check.refuse("gradients", "an object such as {joints}", gradients);
    }
    const names = Object.keys(check.object(gradients, "gradients")) as Quantity[];
    for (const name of names) check.choice(name, "each key of gradients", QUANTITIES);
    const hasPixels = (gradients.jointPixels ?? gradients.vertexPixels) !== undefined;
    const { frames, batch } = checkedBatch(poses, options, hasPixels);
    const arrays: RawQuantities = QUANTITIES.map((name) => {
      const values = gradients[name];
      if (values === undefined) return undefined;
      check.numbers(values, `gradients.${name}`, frames * this.#widths[name]);
      return Array.isArray(values) ? Float64Array.from(values) : values;
    });
    const out = check.object(options.out ?? {}, "out");
    const rootPos = resultArray(out.rootPos, "rootPos", frames * 3);
    const rotations = resultArray(out.rotations, "rotations", frames * ROTATION_VALUES);
    grad.api.backward(addressOf(this), batch, arrays, rootPos, rotations);
    return { rootPos, rotations };
  }
}
