import { axisVector } from "../core/analysis.js";
import * as check from "../core/checks.js";
import { addressOf, Handle } from "../core/handle.js";
import type { Axis } from "../core/model.js";
import { known } from "../core/options.js";
import { checkedTarget } from "../core/retarget.js";
import type { Layer } from "../play/layer.js";
import type { LayerStack } from "../play/layer-stack.js";
import type { LayerOptions } from "../play/options.js";
import { PoseLayer } from "../play/pose-layer.js";
import { ik, type LiveViews } from "./native.js";
import { layoutIndex } from "./person.js";

export interface Landmark {
  x: number;
  y: number;
  z: number;
  /** From 0 to 1. Under a half, the point is taken to be out of view. */
  visibility?: number | undefined;
}

/** One frame's points: objects, or 3 numbers for each, or 4 with its visibility. Nothing if none were found. */
export type Landmarks =
  readonly (Landmark | null | undefined)[] | ArrayLike<number> | null | undefined;

export interface LivePoseOptions<Bone = string> extends Omit<LayerOptions<Bone>, "additive"> {
  /** The order of the points; `mediapipe` by default. */
  layout?: string | undefined;
  /** The points' own: -Y for `mediapipe`, and +Y for the others. */
  upAxis?: Axis | undefined;
  /** Move as the person's reflection does. */
  mirror?: boolean | undefined;
  /** 1 by default. More is steadier and later; 0 takes out no jitter. */
  smoothing?: number | undefined;
}

/** A hand tracker scores no point, and MediaPipe then writes a visibility of zero. */
function copyLandmarks(
  given: Landmarks,
  name: string,
  { points, confidences }: LiveViews,
  first: number,
  count: number,
  isScored: boolean,
): void {
  confidences.fill(0, first, first + count);
  if (given === undefined || given === null || given.length === 0) return;
  const width = typeof given[0] === "number" ? given.length / count : 0;
  if (
    typeof given !== "object" ||
    (width === 0 ? !(given.length >= count) : width !== 3 && width !== 4)
  )
    check.refuse(name, `${count} points, as objects or as 3 or 4 numbers each`, given);
  for (let i = 0, at = first * 3; i < count; i++, at += 3) {
    if (width > 0) {
      const numbers = given as ArrayLike<number>;
      for (let k = 0; k < 3; k++) points[at + k] = numbers[i * width + k];
      confidences[first + i] = width === 4 && isScored ? numbers[i * 4 + 3] : 1;
      continue;
    }
    const point = given[i] as Landmark | undefined;
    if (!point) continue;
    const { x, y, z, visibility } = point;
    if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number")
      check.refuse(`each of ${name}`, "a point with x, y and z", point);
    points[at] = x;
    points[at + 1] = y;
    points[at + 2] = z;
    confidences[first + i] = 1;
    if (isScored && typeof visibility === "number") confidences[first + i] = visibility;
  }
}

/** Drives a character from a camera's landmarks, as a layer of its `Player` or `Animator`. */
export class LivePose<C extends object = object, Bone = string> extends Handle {
  /** For its `weight`. What is out of view shows the layers below. */
  readonly layer: Layer<C>;
  readonly #pose: PoseLayer<C>;
  #views: LiveViews | undefined;
  #isDisposed = false;

  constructor(player: LayerStack<C, Bone>, options: LivePoseOptions<Bone | string> = {}) {
    const names = { layout: 1, upAxis: 1, mirror: 1, smoothing: 1, mask: 1, weight: 1 } as const;
    const {
      layout = "mediapipe",
      upAxis,
      mirror,
      smoothing = 1,
      mask,
      weight,
    } = known(options, names);
    const host = check.object(player, "player")["host"];
    if (typeof player.addLayer !== "function")
      check.refuse("player", "a Player or an Animator", player);
    addressOf(player);
    const { target, nodeOfBone } = host.adapter.roleSource();
    super(
      ik.api,
      ik.api.createLivePose(checkedTarget(target), {
        layout: layoutIndex(layout),
        up: axisVector(upAxis, "upAxis"),
        mirror: Boolean(mirror),
        smoothing: check.within(smoothing, "smoothing", 0, 100),
      }),
    );
    const tracks = ik.api
      .liveOutputs(addressOf(this))
      .map(({ bone, channel }) => ({ node: nodeOfBone[bone], channel }));
    this.#pose = new PoseLayer(host, tracks, { mask, weight });
    this.layer = this.#pose.layer;
  }

  /**
   * Takes one frame of the body's landmarks, the time in seconds at which it was seen, and the 21
   * points of either hand. The player's next update shows it. It allocates nothing.
   */
  update(body: Landmarks, seconds: number, leftHand?: Landmarks, rightHand?: Landmarks): void {
    const address = addressOf(this);
    const views = this.#views?.time.length
      ? this.#views
      : (this.#views = ik.api.liveViews(address));
    const { handPoints } = views;
    const count = views.confidences.length - 2 * handPoints;
    check.finite(seconds, "seconds");
    views.time[0] = seconds;
    copyLandmarks(body, "landmarks", views, 0, count, true);
    copyLandmarks(leftHand, "leftHand", views, count, handPoints, false);
    copyLandmarks(rightHand, "rightHand", views, count + handPoints, handPoints, false);
    ik.api.updateLivePose(address);
    this.#pose.write(views.values, views.weights);
  }

  /** Takes its layer away. */
  override dispose(): void {
    if (!this.#isDisposed) this.#pose.dispose();
    this.#isDisposed = true;
    super.dispose();
  }
}
