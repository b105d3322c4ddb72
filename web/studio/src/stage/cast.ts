import { Box3, Group, Matrix4, MeshLambertMaterial, type Object3D, Vector3 } from "three";

import { nodeName, type Outcome } from "../model.js";
import { colour } from "../ui/dom.js";
import { Figure } from "./figure.js";
import { type Figurine, meshesOf } from "./figurine.js";
import { nodesOf, SkeletonFigure } from "./skeleton-figure.js";

const HEIGHT_IN_LEGS = 2.1;
const SPACING_IN_HEIGHTS = 0.62;
const GHOST = new MeshLambertMaterial({ color: colour("before") });

export interface Layers {
  source: boolean;
  before: boolean;
  overlay: boolean;
}

function boxOfBones(root: Object3D): Box3 {
  const bones = root.getObjectsByProperty("isBone", true);
  return new Box3().setFromPoints(bones.map((bone) => bone.getWorldPosition(new Vector3())));
}

function sourceFigure({ source, target, result }: Outcome): SkeletonFigure | undefined {
  if (!source) return undefined;
  const { analysis, legLength } = source;
  // Travel is scaled by the legs, so at this size the source keeps pace with the result.
  const scale =
    result && target && legLength ? target.legMetres / (legLength * analysis.metresPerUnit) : 1;
  const toWorld = new Matrix4()
    .makeScale(scale, scale, scale)
    .multiply(new Matrix4().fromArray(analysis.toWorld));
  const { root, clip } = nodesOf(source.clip);
  const hips = analysis.humanoid?.boneMap.hips;
  const look = { color: colour("source"), hips: hips === undefined ? hips : nodeName(hips) };
  return new SkeletonFigure(root, toWorld.elements, clip, look);
}

/** The result, with the source on one side and the result before clean-up on the other. */
export class Cast {
  readonly object = new Group();
  /** The lead's height, roughly, in metres. */
  readonly size: number;
  readonly lead: Figure;
  readonly #source: SkeletonFigure | undefined;
  readonly #before: Figure | undefined;
  readonly #figures: Figure[];
  readonly #hips: Object3D | undefined;

  constructor(outcome: Outcome, figurine: Figurine | undefined) {
    const { target, result, source } = outcome;
    const skeleton = sourceFigure(outcome);
    if (target && result && figurine) {
      const figure = (pass: typeof result.after, color: string): Figure =>
        figurine.hasMesh
          ? new Figure(figurine.copy(), target.toWorld, pass.clip)
          : new SkeletonFigure(figurine.copy(), target.toWorld, pass.clip, {
              color,
              hips: result.hips,
            });
      this.lead = figure(result.after, colour("accent"));
      this.#source = skeleton;
      this.#before = result.before && figure(result.before, colour("before"));
      for (const mesh of this.#before ? meshesOf(this.#before.root) : []) mesh.material = GHOST;
      this.#hips = this.lead.root.getObjectByName(result.hips);
      this.size = target.legMetres * HEIGHT_IN_LEGS;
    } else {
      this.lead = skeleton!;
      this.lead.seek(0);
      this.#hips = this.lead.root.getObjectByName(
        nodeName(source?.analysis.humanoid?.boneMap.hips ?? -1),
      );
      this.size = source?.legLength
        ? source.legLength * source.analysis.metresPerUnit * HEIGHT_IN_LEGS
        : boxOfBones(this.lead.root).getSize(new Vector3()).length() || 1;
    }
    this.#figures = [this.lead, this.#source, this.#before].filter(
      (figure) => figure !== undefined,
    );
    for (const figure of this.#figures) {
      if (figure instanceof SkeletonFigure) figure.size = this.size;
      this.object.add(figure.object);
    }
  }

  arrange({ source, before, overlay }: Layers): void {
    const spacing = overlay ? 0 : this.size * SPACING_IN_HEIGHTS;
    if (this.#source) {
      this.#source.object.visible = source;
      this.#source.object.position.x = -spacing;
      this.#source.showsThrough = overlay;
    }
    if (this.#before) {
      this.#before.object.visible = before;
      this.#before.object.position.x = spacing;
    }
  }

  seek(frame: number): void {
    for (const figure of this.#figures) if (figure.object.visible) figure.seek(frame);
  }

  /** The middle of those who can be seen. */
  focus(): Vector3 {
    const seen = this.#figures.filter(({ object }) => object.visible);
    const centre =
      this.#hips?.getWorldPosition(new Vector3()) ??
      boxOfBones(this.lead.root).getCenter(new Vector3());
    for (const { object } of seen) centre.x += object.position.x / seen.length;
    return centre;
  }

  dispose(): void {
    this.object.removeFromParent();
    for (const figure of this.#figures) figure.dispose();
  }
}
