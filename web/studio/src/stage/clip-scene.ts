import { Matrix4, MeshLambertMaterial, Vector3 } from "three";

import { nodeName, type Outcome, type Pass, type TargetOutcome } from "../model.js";
import { colour } from "../ui/dom.js";
import type { Actor, Scene } from "./actor.js";
import { bodyActor } from "./body-actor.js";
import { SkinnedActor } from "./skinned-actor.js";
import { type CharacterModel, meshesOf } from "./character-model.js";
import { nodesOf, SkeletonActor } from "./skeleton-actor.js";

const HEIGHT_IN_LEGS = 2.1;
const HIPS_IN_LEGS = 1.1;
// A floor that is detected nearer than this to zero is at zero.
const FLOOR_SLACK_METRES = 0.15;
const GHOST = new MeshLambertMaterial({ color: colour("before") });

/** The source's skeleton, with legs of that length if it has any. */
function sourceActor(
  { clip, analysis, legLength }: NonNullable<Outcome["source"]>,
  legMetres?: number,
): SkeletonActor {
  const ownLeg = legLength && legLength * analysis.metresPerUnit;
  const scale = legMetres && ownLeg ? legMetres / ownLeg : 1;
  const toWorld = new Matrix4()
    .makeScale(scale, scale, scale)
    .multiply(new Matrix4().fromArray(analysis.toWorld));
  const hips = analysis.humanoid?.boneMap.hips;
  const playing = {
    toWorld: toWorld.elements,
    hips: hips === undefined ? hips : nodeName(hips),
    ...nodesOf(clip),
  };
  const figure = new SkeletonActor(playing, colour("source"));
  figure.seek(0);
  figure.size = ownLeg
    ? ownLeg * scale * HEIGHT_IN_LEGS
    : figure.box().getSize(new Vector3()).length() || 1;
  return figure;
}

/** That of the mesh at rest, unless props or odd bounds make it nothing like a body's. */
function heightOf(model: CharacterModel, { toWorld, legMetres }: TargetOutcome): number {
  const usual = legMetres * HEIGHT_IN_LEGS;
  if (model.kind !== "mesh") return usual;
  const { y } = model.restBox.clone().applyMatrix4(new Matrix4().fromArray(toWorld)).max;
  return y > usual / 2 && y < usual * 3 ? y : usual;
}

/** A body's own motion is not moved, so the floor comes to it. */
function asItIs(source: NonNullable<Outcome["source"]>, lead: Actor, size: number): Scene {
  const { floorHeight } = source.analysis;
  const analysis = { ...source.analysis, toWorld: new Float64Array(new Matrix4().elements) };
  const floor = Math.abs(floorHeight) < FLOOR_SLACK_METRES ? 0 : floorHeight;
  return { lead, source: sourceActor({ ...source, analysis }), size, floor };
}

/** A clip's skeleton, and the character that it was put on if there is one. */
export function clipScene(
  { source, target, result }: Outcome,
  model: CharacterModel | undefined,
): Scene {
  if (!target || !result || !model || model.kind === "fly") {
    const lead = sourceActor(source!);
    return { lead, size: lead.size };
  }
  const size = heightOf(model, target);
  if (model.kind === "body" && !result.after.feet)
    return asItIs(source!, bodyActor(model.body, result.after.body!), size);
  const actorFor = ({ clip, body }: Pass, tint: string): Actor => {
    if (model.kind === "body") return bodyActor(model.body, body!);
    const playing = { root: model.copy(), toWorld: target.toWorld, clip, hips: result.hips };
    return model.kind === "mesh"
      ? new SkinnedActor(playing)
      : Object.assign(new SkeletonActor(playing, colour(tint)), { size });
  };
  const before = result.before && actorFor(result.before, "before");
  for (const mesh of before ? meshesOf(before.root) : []) mesh.material = GHOST;
  // Travel is scaled by the legs, so at the character's size the source keeps pace with it.
  return {
    lead: actorFor(result.after, "accent"),
    source: sourceActor(source!, target.legMetres),
    before,
    size,
    rise: size / 2 - target.legMetres * HIPS_IN_LEGS,
  };
}
