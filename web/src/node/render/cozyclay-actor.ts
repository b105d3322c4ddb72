import { retimeClip } from "../../core/clip.js";
import type { Warning } from "../../core/error.js";
import { MAX_TAKE_FRAMES } from "../../core/limits.js";
import type { Character } from "../../core/model.js";
import { clipToTake } from "../../core/retarget.js";
import { Rig } from "../../core/rig.js";
import { placeTake, retimeTake, writeTake } from "../../core/take.js";
import type { Placement, Take } from "../../core/types.js";
import type { Renderer } from "../../render/renderer.js";
import type { Actor, Motion, Playing, PreparedMotion } from "./actor.js";
import { type Figure, jointsOf } from "./figure.js";
import { sha256 } from "./staging.js";
import { statureOf } from "./standing.js";

interface PreparedTake extends PreparedMotion {
  take: Take;
  placement: Placement;
}

function takeOf(
  { clip, take }: Motion,
  { cleanup, fps }: Playing,
): { take: Take; warnings: Warning[] } {
  if (take) return { take, warnings: [] };
  // A long capture at a high rate still fits a take at the video's rate.
  return clipToTake(clip.frameCount > MAX_TAKE_FRAMES ? retimeClip(clip, fps) : clip, { cleanup });
}

/** A Mixamo character, posed as CozyClay poses it. */
export class CozyClayActor implements Actor<PreparedTake> {
  readonly #rig: Rig;

  constructor(
    character: Character,
    readonly figure: Figure,
    readonly renderer: Renderer,
  ) {
    // The renderer skins, so the rig needs only the bones.
    const none = new Float32Array();
    const mesh = {
      positions: none,
      influences: 1,
      skinIndices: new Uint8Array(),
      skinWeights: none,
    };
    this.#rig = new Rig({ ...character, mesh, parts: [], morphs: [], faceMaterials: undefined });
  }

  prepare(motion: Motion, settings: Playing): PreparedTake {
    const { take: read, warnings } = takeOf(motion, settings);
    // As in CozyClay's renderer, a sideways offset goes on the character and not into the take.
    const { offsetX = 0, offsetZ = 0, ...baked } = settings.transform ?? {};
    const isMoved = Object.entries(baked).some(([key, value]) => value !== Number(key === "scale"));
    const placed = isMoved ? placeTake(read, baked) : read;
    const take = retimeTake(placed, settings.fps);
    const scale = statureOf(take);
    return {
      posing: "studio",
      take,
      placement: { offsetX, offsetZ },
      frames: take.frames,
      scale,
      takeSha256: placed === motion.take ? undefined : sha256(writeTake(placed)),
      warnings: [...warnings, ...this.#rig.warnings],
    };
  }

  shifted(prepared: PreparedTake, x: number, z: number): PreparedTake {
    const { offsetX = 0, offsetZ = 0 } = prepared.placement;
    return { ...prepared, placement: { offsetX: offsetX + x, offsetZ: offsetZ + z } };
  }

  show({ take, placement }: PreparedTake, frame: number): Float64Array {
    const bones = this.#rig.pose(take, frame, { placement });
    this.renderer.pose(bones);
    return jointsOf(this.figure, bones);
  }

  dispose(): void {
    this.renderer.dispose();
    this.#rig.dispose();
  }
}
