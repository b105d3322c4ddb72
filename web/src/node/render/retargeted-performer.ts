import type { Character } from "../../core/character.js";
import { retimeClip, sliceClip } from "../../core/clip.js";
import { addressOf, Handle } from "../../core/handle.js";
import { retarget, type RetargetTarget } from "../../core/retarget.js";
import type { Clip } from "../../core/types.js";
import { render, type Standing } from "../../render/native.js";
import { Renderer, type RendererOptions } from "../../render/renderer.js";
import { type Motion, withHints } from "../../tools/motion.js";
import { type Figure, jointsOf } from "./figure.js";
import type { Act, Performer } from "./performer.js";
import type { Settings } from "./settings.js";
import { AS_IT_IS, standingOf, statureOf } from "./standing.js";

interface ClipAct extends Act {
  clip: Clip;
  bones: Int32Array;
  standing: Standing;
}

// As a share of a leg. What hangs lower than this under the joints is a cape or a stand.
const MAX_SOLE_DEPTH = 0.3;

class Poser extends Handle {
  constructor(target: RetargetTarget, clip: Clip, bones: Int32Array, standing: Standing) {
    super(render.api, render.api.createPoser(target, clip, bones, standing));
  }

  pose(frame: number): Float64Array {
    return render.api.poseClip(addressOf(this), frame);
  }
}

function floorOf({ mesh, rootScale }: Character, { lowestJoint, legLength }: Figure): number {
  const lowest = mesh.positions.reduce(
    (y, value, at) => (at % 3 === 1 ? Math.min(y, value) : y),
    Infinity,
  );
  const sole = lowest / rootScale;
  return sole > lowestJoint - MAX_SOLE_DEPTH * legLength ? sole : 0;
}

/** Any humanoid character, posed by retargeting. It is turned to face +Z, with its soles at zero. */
export class RetargetedPerformer implements Performer<ClipAct> {
  readonly posing = "retargeted";
  readonly renderer: Renderer;
  readonly #target: RetargetTarget & { soleHeight: number };
  readonly #rootScale: number;
  #current: { act: ClipAct; poser: Poser } | undefined;

  constructor(
    character: Character,
    readonly figure: Figure,
    options: RendererOptions,
  ) {
    this.renderer = new Renderer(character, options);
    const { boneNames, boneParents, restMatrices } = character;
    const soleHeight = floorOf(character, figure);
    this.#target = { boneNames, boneParents, restMatrices, soleHeight, boneMap: options.boneMap };
    this.#rootScale = character.rootScale;
  }

  rehearse(motion: Motion, { source, fps, transform }: Settings): ClipAct {
    const {
      clip: whole,
      bones,
      warnings,
    } = retarget(motion.clip, this.#target, withHints(motion, source));
    const clip = retimeClip(whole, fps);
    const first = new Poser(this.#target, sliceClip(clip, 0, 1), bones, AS_IT_IS);
    const [hipsX, , hipsZ] = jointsOf(this.figure, first.pose(0));
    first.dispose();
    const standing = standingOf(transform, {
      scale: this.#rootScale * statureOf(motion.take),
      yawDeg: this.figure.facingDeg,
      anchor: [hipsX, this.#target.soleHeight, hipsZ],
    });
    const [frames, scale] = [clip.frameCount, standing.scale / this.#rootScale];
    return { clip, bones, standing, frames, scale, metresPerUnit: standing.scale, warnings };
  }

  show(act: ClipAct, frame: number): Float64Array {
    if (this.#current?.act !== act) {
      this.#current?.poser.dispose();
      this.#current = { act, poser: new Poser(this.#target, act.clip, act.bones, act.standing) };
    }
    const bones = this.#current.poser.pose(frame);
    this.renderer.pose(bones);
    return jointsOf(this.figure, bones);
  }

  dispose(): void {
    this.renderer.dispose();
    this.#current?.poser.dispose();
  }
}
