import * as check from "../../core/checks.js";
import { addressOf, Handle } from "../../core/handle.js";
import { known } from "../../core/options.js";
import { ik } from "../native.js";
import * as field from "./fields.js";
import { bareChain } from "./model.js";
import type { RawOverlayPose } from "./native.js";
import { blaming } from "./pack-files.js";
import { contentOf, type FlyPack, type PackContent } from "./pack.js";
import type { KeypointFit } from "./types.js";

/** What posing needs of a fit. Without angles, the chains ride the body at rest. */
export type FlyPoses = Pick<KeypointFit, "pointNames" | "modelPoints"> &
  Partial<
    Pick<
      KeypointFit,
      | "angles"
      | "angleNames"
      | "bodyScale"
      | "chainScales"
      | "chainOffsets"
      | "rootPositions"
      | "rootRotations"
    >
  >;

/** One frame's part of an array that has `width` numbers for each. */
function frameOf(values: ArrayLike<number>, frame: number, width: number): number[] {
  return Array.prototype.slice.call(values, frame * width, (frame + 1) * width) as number[];
}

function checkedPose(pack: PackContent, fit: FlyPoses, frame: number): RawOverlayPose {
  const {
    modelPoints,
    angles = [],
    bodyScale,
    rootPositions,
    rootRotations,
  } = check.object(fit, "fit");
  const pointNames = field.list(fit.pointNames, "fit.pointNames", field.text);
  const angleNames = field.list(fit.angleNames ?? [], "fit.angleNames", field.text);
  const frames = check.rows(modelPoints, "fit.modelPoints", pointNames.length * 3);
  check.integer(frame, "frame", 0, frames - 1);
  check.numbers(angles, "fit.angles", frames * angleNames.length);
  const scales = field.entries(fit.chainScales ?? {}, "fit.chainScales", check.positive);
  const shifts = field.entries(fit.chainOffsets ?? {}, "fit.chainOffsets", field.vector);
  const rows = new Map(pointNames.map((name, i) => [name, i]));
  const columns = new Map(angleNames.map((name, i) => [name, frame * angleNames.length + i]));
  const hasRoot = rootPositions && rootRotations && bodyScale !== undefined;
  return {
    points: frameOf(modelPoints, frame, pointNames.length * 3),
    rows: pack.mesh.pointNames.map((name) => rows.get(name) ?? -1),
    chains: pack.articulation.chains.map(({ name, hinges }) => ({
      angles: hinges.map(({ angle }) => angles[columns.get(angle) ?? -1] ?? NaN),
      scale: scales.get(name) ?? 1,
      shift: shifts.get(name) ?? [0, 0, 0],
    })),
    bodyScale: bodyScale === undefined ? undefined : check.positive(bodyScale, "fit.bodyScale"),
    root: hasRoot
      ? {
          position: frameOf(
            check.numbers(rootPositions, "fit.rootPositions", frames * 3),
            frame,
            3,
          ),
          rotation: frameOf(
            check.numbers(rootRotations, "fit.rootRotations", frames * 4),
            frame,
            4,
          ),
        }
      : undefined,
  };
}

/** A pack's mesh, posed from a fit in the recording's own frame and units. */
export class FlyOverlay extends Handle {
  readonly vertexCount: number;
  /** Of the whole mesh, however few are drawn. */
  readonly faceCount: number;
  /** vertices × 3 sRGB bytes. */
  readonly colours: Uint8Array;
  readonly #pack: PackContent;
  readonly #length: number;
  #faces: Uint32Array;
  #bounds: Float64Array = new Float64Array(6);

  constructor(pack: FlyPack, options: { hide?: readonly string[] | undefined } = {}) {
    const content = contentOf(pack);
    const hidden = field.list(known(options, { hide: 1 }).hide ?? [], "hide", field.text);
    const chains = content.articulation.chains.map((chain) => bareChain(chain));
    const { path, bytes } = content.mesh;
    const { api } = ik;
    super(
      api,
      blaming(path, () => api.createFlyOverlay(bytes, chains)),
    );
    this.#pack = content;
    this.colours = api.flyOverlayColours(addressOf(this));
    this.#faces = api.flyOverlayFaces(addressOf(this));
    this.#length = this.colours.length;
    this.vertexCount = this.#length / 3;
    this.faceCount = this.#faces.length / 3;
    this.hide(hidden);
  }

  /** The triangles that the last pose drew. It is the same array until they change. */
  get faces(): Uint32Array {
    return this.#faces;
  }

  /** Of the last pose: the least x, y and z, and then the greatest. */
  get bounds(): Float64Array {
    return this.#bounds;
  }

  /** From the next pose on, leaves out these of the pack's `partNames`. Other names hide nothing. */
  hide(parts: readonly string[]): void {
    const names = field.list(parts, "parts", field.text);
    const indices = this.#pack.mesh.partNames.flatMap((name, i) => (names.includes(name) ? i : []));
    ik.api.hideFlyParts(addressOf(this), indices);
  }

  /**
   * The vertices at one frame. A leg's segment whose ends were not fitted is left out of `faces`.
   * A vertex that is not drawn lies on one that is, so all are finite.
   */
  pose(fit: FlyPoses, frame: number, out?: Float32Array, normalsOut?: Float32Array): Float32Array {
    const pose = checkedPose(this.#pack, fit, frame);
    const length = this.#length;
    const positions = check.output(out ?? new Float32Array(length), length);
    if (normalsOut !== undefined) check.output(normalsOut, length, undefined, "normalsOut");
    const [api, address] = [ik.api, addressOf(this)];
    const { bounds, facesChanged } = api.poseFlyOverlay(address, pose, positions, normalsOut);
    if (facesChanged) this.#faces = api.flyOverlayFaces(address);
    this.#bounds = bounds;
    return positions;
  }
}
