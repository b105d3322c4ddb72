// Edits that make a capture into a game's clip. Each gives a new clip, on the same skeleton.
import { analyseClip, checkedSource } from "../core/analysis.js";
import { checkedClip, checkedMorphTracks, clipOf } from "../core/checked.js";
import * as check from "../core/checks.js";
import { otherTracks, sliceClip } from "../core/clip.js";
import { checkedMarkers } from "../core/markers.js";
import type { Clip, ClipSource } from "../core/model.js";
import { unusedName } from "../core/names.js";
import { known } from "../core/options.js";
import { type Sampling, tools } from "./native.js";

export const ROOT_NAME = /(^|[^a-z]|rig)(root|reference)$/i;

const OPPOSITES: Record<string, string> = { left: "right", Left: "Right", L: "R", l: "r" };

/** Such as blinkLeft, leftFootDown or smile_L. */
function otherSide(name: string): string {
  const sides = /Left|Right|(?<![a-z])(?:left|right)|(?<=[._])[LRlr]$/g;
  return name.replace(
    sides,
    (side) => OPPOSITES[side] ?? Object.keys(OPPOSITES).find((key) => OPPOSITES[key] === side)!,
  );
}

/** With the space that the whole shows, since a part of it, or a clip on the spot, may not. */
export function withKnownSpace(source: ClipSource): Clip {
  const { upAxis, floorHeight, metresPerUnit } = analyseClip(source);
  const clip = clipOf(source);
  return { ...clip, space: { units: metresPerUnit, ...clip.space, upAxis, floorHeight } };
}

/** The frames of `sampling`, at the rate `fps`. */
export function sampledClip(clip: Clip, sampling: Sampling, fps: number): Clip {
  const { frameCount, frameTime, markers } = clip;
  const rows = (values: Float64Array): Float64Array =>
    values.length ? tools.api.resampleRows(values, values.length / frameCount, sampling) : values;
  return {
    ...clip,
    ...tools.api.resampleClip(checkedClip(clip), sampling, fps),
    ...otherTracks(clip, rows),
    ...(markers && {
      markers: checkedMarkers(markers, NaN).map(({ name, time }) => ({
        name,
        time: ((time / frameTime - sampling.start) * sampling.ratio) / fps,
      })),
    }),
  };
}

/** What keeps the first frame and the last, at another rate. */
export function samplingAt(
  { frameCount, frameTime }: Pick<Clip, "frameCount" | "frameTime">,
  fps: number,
): Sampling {
  const steps = Math.max(1, Math.round((frameCount - 1) * frameTime * check.positive(fps, "rate")));
  return frameCount > 1
    ? { ratio: steps / (frameCount - 1), count: steps + 1, start: 0 }
    : { ratio: 1, count: 1, start: 0 };
}

/** At another rate. It keeps its first and last frames, so a loop stays a loop. */
export function resampleClip(clip: ClipSource, rate: number): Clip {
  return sampledClip(clipOf(clip), samplingAt(checkedClip(clip), rate), rate);
}

/** A humanoid's clip with left and right swapped, also in the names of its morphs and markers. */
export function mirrorClip(source: ClipSource): Clip {
  const clip = withKnownSpace(source);
  const { morphTracks, markers, gaze, frameCount } = clip;
  const swapped = <T extends { name: string }>(each: T): T => ({
    ...each,
    name: otherSide(each.name),
  });
  return {
    ...clip,
    ...tools.api.mirrorClip(...checkedSource(clip, {})),
    ...(morphTracks && { morphTracks: checkedMorphTracks(clip).map(swapped) }),
    ...(markers && { markers: checkedMarkers(markers, NaN).map(swapped) }),
    ...(gaze && {
      gaze: Float64Array.from(check.numbers(gaze, "clip.gaze", frameCount * 2), (degrees, at) =>
        at % 2 ? degrees : -degrees,
      ),
    }),
  };
}

export interface Looped {
  /** Its last frame is its first again, but for its travel. */
  clip: Clip;
  /** Where the cycle was in the source, in seconds. */
  start: number;
  end: number;
}

/** A clip's best cycle, closed in pose and velocity. One that is nearly a loop is closed whole. */
export function loopClip(source: ClipSource): Looped {
  const whole = withKnownSpace(source);
  const { first, last } = tools.api.findCycle(...checkedSource(whole, {}));
  const cycle = sliceClip(whole, first, last + 1);
  const { frameCount, frameTime, markers } = cycle;
  const closed = (rows: Float64Array): Float64Array =>
    rows.length ? tools.api.closeRows(rows, rows.length / frameCount) : rows;
  // One on the last frame would fire beside its twin on the first.
  const once =
    markers &&
    checkedMarkers(markers, NaN).filter(({ time }) => time < (frameCount - 1.5) * frameTime);
  return {
    clip: {
      ...cycle,
      ...tools.api.closeLoop(...checkedSource(cycle, {})),
      ...otherTracks(cycle, closed),
      ...(once && { markers: once }),
    },
    start: first * frameTime,
    end: last * frameTime,
  };
}

export interface InPlace {
  clip: Clip;
  /** frames × 3, in the clip's own space. Added to every joint's place, it gives the source. */
  travel: Float64Array;
  /** Metres a second. */
  speed: number;
}

/** Without its travel over the ground. It keeps its sway, its height and its turns. */
export function clipInPlace(source: ClipSource): InPlace {
  const clip = withKnownSpace(source);
  const taken = tools.api.takeTravel(...checkedSource(clip, {}));
  return { ...taken, clip: { ...clip, ...taken.clip } };
}

/** The joint that has all of the body below it. */
export const pelvisOf = (clip: Clip): number => tools.api.findPelvis(...checkedSource(clip, {}));

/** With a joint that changes nothing above `joint`, at its index. */
export function withParent(clip: Clip, joint: number, name: string): Clip {
  const roles = Object.entries(clip.boneMap ?? {}).map(([role, at]) => [
    role,
    typeof at === "number" && at >= joint ? at + 1 : at,
  ]);
  return {
    ...clip,
    ...tools.api.insertParent(checkedClip(clip), joint, name),
    ...(clip.boneMap && { boneMap: Object.fromEntries(roles) as Clip["boneMap"] }),
  };
}

/**
 * With its travel and turn on a root joint, and the body as it was. By default that is the joint above
 * the hips that is called root or reference, and one is added if there is none.
 */
export function withRootMotion(
  source: ClipSource,
  options: { root?: number | undefined } = {},
): Clip {
  let clip = withKnownSpace(source);
  let { root } = known(options, { root: 1 });
  if (root === undefined) {
    const { parents, jointNames } = clip;
    const pelvis = pelvisOf(clip);
    root = parents[pelvis];
    while (root >= 0 && !ROOT_NAME.test(jointNames[root])) root = parents[root];
    const others = jointNames.map((name) => ({ name }));
    if (root < 0) clip = withParent(clip, (root = pelvis), unusedName("root", others));
  }
  check.integer(root, "root", 0, clip.parents.length - 1);
  return { ...clip, ...tools.api.moveRoot(...checkedSource(clip, {}), root) };
}
