import { checkedClip } from "../core/checked.js";
import * as check from "../core/checks.js";
import { inWorldAxes } from "../core/clip.js";
import type { Clip, RetargetTarget } from "../core/model.js";
import { outlineOf } from "../core/outline.js";
import { checkedTarget, type Retargeted } from "../core/retarget.js";
import { tools } from "./native.js";

/** One value a frame for each foot, in the target's units. */
export interface FootMeasures {
  /** How far a planted foot moves along the floor in a second. Zero where it is not planted. */
  slide: { left: Float32Array; right: Float32Array };
  /** How far the foot's mesh, or without one its sole, is below the floor. */
  penetration: { left: Float32Array; right: Float32Array };
}

/** The functions of bindings/tools/retarget_aids.cpp. */
interface AidsApi {
  measureFeet(target: object, clip: Clip, bones: Int32Array, contact: object): FootMeasures;
  withRestFrame(clip: Clip, frame: number): Clip;
}

const api = (): AidsApi => tools.api as unknown as AidsApi;

/** Foot slide and floor penetration, for what `retarget` made for this target. */
export function measureFeet(
  result: Pick<Retargeted, "clip" | "bones" | "contact">,
  target: RetargetTarget,
): FootMeasures {
  const clip = checkedClip(check.object(result, "result").clip);
  const bones = check.numbers(result.bones, "result.bones", clip.parents.length);
  const { left, right } = check.object(result.contact, "result.contact");
  check.numbers(left, "result.contact.left", clip.frameCount);
  check.numbers(right, "result.contact.right", clip.frameCount);
  return api().measureFeet({ ...checkedTarget(target), outline: outlineOf(target) }, clip, bones, {
    left,
    right,
  });
}

/** The same motion, with the pose of one frame as its rest pose. No joint moves in any frame. */
export function withRestFrame<C extends Clip>(clip: C, frame: number): C {
  const checked = checkedClip(clip);
  check.integer(frame, "frame", 0, checked.frameCount - 1);
  // Its rest is no longer a character's.
  return inWorldAxes(
    { ...clip, ...(clip.origin && { origin: "capture" }) },
    api().withRestFrame(checked, frame),
  );
}
