import {
  analyseClip,
  type ClipAnalysis,
  SOURCE_OPTIONS,
  type SourceOptions,
} from "../core/analysis.js";
import { checkedClip, clipOf } from "../core/checked.js";
import { MarrowError } from "../core/error.js";
import type { Clip, ClipSource } from "../core/model.js";
import { known } from "../core/options.js";
import { checkedName, jointChannels } from "./animation.js";
import { ContainerBuilder, emptyContainer } from "./container.js";
import { addHolder, adopt, jointNodes } from "./joint-nodes.js";
import { transformOf } from "./node-tree.js";
import { addAnimations, type KeyCodec } from "./write-animations.js";

export interface GlbOptions extends SourceOptions {
  /** The animation's name. The clip's own by default. */
  name?: string | undefined;
}

/** Clips of one skeleton as a GLB of it, under one node that places it. */
export function skeletonGlb(
  clips: Clip[],
  toWorld: Iterable<number>,
  codec?: KeyCodec,
): Uint8Array {
  const checked = clips.map(checkedClip);
  const skeleton = checked.reduce((largest, clip) =>
    clip.parents.length > largest.parents.length ? clip : largest,
  );
  const isOnSkeleton = ({ jointNames, offsets }: Clip): boolean =>
    jointNames.every((name, joint) => name === skeleton.jointNames[joint]) &&
    offsets.every((value, at) => value === skeleton.offsets[at]);
  if (!checked.every(isOnSkeleton)) {
    throw new MarrowError(
      "other-skeleton",
      "these clips have different skeletons. Save one at a time, or give a character.",
    );
  }
  const nodes = jointNodes(skeleton);
  skeleton.endSiteParents.forEach((parent, site) => {
    const translation = Array.from(skeleton.endSiteOffsets.slice(site * 3, site * 3 + 3));
    adopt(
      nodes,
      parent,
      nodes.push({ name: `${skeleton.jointNames[parent]}_end`, translation }) - 1,
    );
  });
  // A skin is what makes importers take nodes for bones.
  const skins = [{ joints: [...nodes.keys()] }];
  const root = addHolder(nodes, skeleton, "Skeleton", transformOf({ matrix: [...toWorld] }));

  const builder = new ContainerBuilder(emptyContainer());
  Object.assign(builder.json, { scene: 0, scenes: [{ nodes: [root] }], nodes, skins });
  const animations = clips.map((clip) => ({
    name: checkedName(clip.name),
    clip,
    channels: jointChannels(builder.json, clip, [...clip.parents.keys()]),
  }));
  addAnimations(builder, animations, { codec });
  return builder.toGlb();
}

/** Any clip as a GLB of its own skeleton, in metres. */
export function clipToGlb(
  given: ClipSource,
  options: GlbOptions = {},
): { bytes: Uint8Array; source: ClipAnalysis } {
  const clip = clipOf(given);
  const { name = clip.name, ...sourceOptions } = known(options, { ...SOURCE_OPTIONS, name: 1 });
  const source = analyseClip(clip, sourceOptions);
  return {
    bytes: skeletonGlb([{ ...clip, name, frameTime: 1 / source.fps }], source.toWorld),
    source,
  };
}
